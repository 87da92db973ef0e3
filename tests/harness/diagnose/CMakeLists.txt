clbench_test(diagnose SOURCES conclusion_test.cpp diagnose_test.cpp USES clbench::diagnose)
add_dependencies(diagnose_test bench bench-worker clbench-layer clbench-oclgrind choosing-app)
