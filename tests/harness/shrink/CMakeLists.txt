clbench_test(shrink SOURCES layout_test.cpp passes_test.cpp reducer_test.cpp reproduce_test.cpp retest_test.cpp shrink_test.cpp workaround_test.cpp USES clbench::shrink clbench::workloads)
add_dependencies(shrink_test bench bench-worker clbench-oclgrind)
