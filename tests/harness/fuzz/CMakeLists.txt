clbench_test(fuzz SOURCES fuzz_calls_test.cpp fuzz_test.cpp sequences_test.cpp USES clbench::fuzz)
add_dependencies(fuzz_test bench bench-worker clbench-oclgrind)
target_compile_definitions(fuzz_test PRIVATE
                           PIGLIT_TESTER="/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/piglit/bin/cl-program-tester")
