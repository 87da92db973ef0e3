clbench_library(export
  SOURCES benchmark_json.cpp csv.cpp junit.cpp
  USES clbench::views
  PRIVATELY pugixml::pugixml)
