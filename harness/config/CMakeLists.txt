clbench_library(config
  SOURCES settings.cpp table.cpp user_cases.cpp
  USES clbench::recording clbench::workloads
  PRIVATELY tomlplusplus::tomlplusplus)
