clbench_test(plans SOURCES element_checker_test.cpp plan_test.cpp USES clbench::workloads)
