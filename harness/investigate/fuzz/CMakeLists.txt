clbench_library(fuzz
  SOURCES campaign.cpp constructs.cpp device_log.cpp fuzz_run.cpp report.cpp tester.cpp triage.cpp
  USES clbench::generator clbench::shrink)
