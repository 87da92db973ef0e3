clbench_library(results
  SOURCES names.cpp run.cpp
  USES clbench::support nlohmann_json::nlohmann_json)
add_subdirectory(stats)
