add_executable(scale-benchmark history.cpp main.cpp)
target_link_libraries(scale-benchmark PRIVATE clbench::report clbench::store clbench::test_records)
# It draws a hundred million samples.
target_compile_options(scale-benchmark PRIVATE -O1)
add_dependencies(scale-benchmark bench)
