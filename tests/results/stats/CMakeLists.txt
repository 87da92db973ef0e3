clbench_test(stats
  SOURCES paired_test.cpp steps_test.cpp summary_test.cpp unpaired_test.cpp
  USES clbench::stats)
