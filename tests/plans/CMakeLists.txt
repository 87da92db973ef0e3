clbench_test(plans SOURCES build_options_test.cpp element_checker_test.cpp plan_test.cpp USES clbench::workloads)
add_subdirectory(trace)
