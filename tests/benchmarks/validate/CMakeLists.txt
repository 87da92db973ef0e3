add_executable(validate-benchmark main.cpp)
target_link_libraries(validate-benchmark PRIVATE clbench::validate)
