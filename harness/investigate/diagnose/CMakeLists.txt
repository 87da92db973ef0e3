clbench_library(diagnose
  SOURCES conclusion.cpp diagnose.cpp document.cpp driver_list.cpp remedies.cpp time_limit.cpp
  USES clbench::matrix clbench::record clbench::setup clbench::shrink clbench::validate clbench::workaround
  PRIVATELY tomlplusplus::tomlplusplus)
