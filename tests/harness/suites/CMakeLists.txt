add_executable(sample-gtest sample_gtest.cpp)
target_link_libraries(sample-gtest PRIVATE GTest::gtest)
set_target_properties(sample-gtest PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

clbench_test(suite_runners SOURCES suite_runners_test.cpp USES clbench::matrix)
add_dependencies(suite_runners_test bench bench-worker sample-gtest)
