add_executable(noise-report main.cpp resampling.cpp u_test.cpp)
target_link_libraries(noise-report PRIVATE clbench::analysis clbench::report)
set_target_properties(noise-report PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
