clbench_library(record
  SOURCES document.cpp record.cpp
  USES clbench::jobs clbench::recording clbench::setup clbench::stand_in clbench::views)
