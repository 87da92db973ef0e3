clbench_test(trace SOURCES trace_test.cpp USES clbench::trace)
