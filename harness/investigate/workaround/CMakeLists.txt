clbench_library(workaround
  SOURCES changed_runner.cpp search.cpp stored_failure.cpp switches.cpp
  USES clbench::reproduce clbench::referee
  PRIVATELY tomlplusplus::tomlplusplus)
clbench_embed(clbench_workaround workaround switch_files ${CMAKE_CURRENT_SOURCE_DIR}/data)
