clbench_library(profile
  SOURCES profile.cpp trace_file.cpp
  USES clbench::matrix clbench::recording clbench::verdicts)
