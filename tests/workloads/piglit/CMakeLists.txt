clbench_test(piglit
  SOURCES malformed_test.cpp parser_test.cpp properties_test.cpp recipe_test.cpp
  USES clbench::workloads rapidcheck)
