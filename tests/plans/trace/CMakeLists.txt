clbench_test(trace SOURCES trace_test.cpp USES clbench::trace)
clbench_test(model SOURCES model_test.cpp USES clbench::model)
