clbench_library(results
  SOURCES names.cpp result.cpp run.cpp
  USES clbench::support nlohmann_json::nlohmann_json)
add_subdirectory(stats)

add_subdirectory(store)
add_subdirectory(signature)
add_subdirectory(analysis)

clbench_optimise_for_size()
add_subdirectory(report)
