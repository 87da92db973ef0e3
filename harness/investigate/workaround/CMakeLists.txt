clbench_library(workaround
  SOURCES search.cpp switches.cpp
  USES clbench::jobs clbench::referee
  PRIVATELY tomlplusplus::tomlplusplus)
clbench_embed(clbench_workaround workaround switch_files ${CMAKE_CURRENT_SOURCE_DIR}/data)
