clbench_library(report
  SOURCES format.cpp markdown.cpp table.cpp
  USES clbench::results)
