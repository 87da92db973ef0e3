clbench_library(record
  SOURCES calls_document.cpp document.cpp record.cpp
  USES clbench::call_streams clbench::jobs clbench::recording clbench::setup clbench::stand_in clbench::views)
