clbench_test(algebra
  SOURCES algebra_checks_test.cpp comparison_test.cpp plan_test.cpp
  USES clbench::workloads)
add_subdirectory(piglit)
