clbench_test(manual SOURCES guides_test.cpp help_test.cpp links_test.cpp transcript.cpp)
add_dependencies(manual_test bench bench-worker clbench-layer clbench-oclgrind clbench-stand-in)
target_compile_definitions(manual_test PRIVATE HOST_COMPILER="${host_compiler}")
