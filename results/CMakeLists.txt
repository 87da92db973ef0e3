clbench_library(results
  SOURCES family.cpp names.cpp profile_rounds.cpp result.cpp run.cpp
  USES clbench::support nlohmann_json::nlohmann_json)

# Each folder that makes cases describes their families; see family.hpp.
file(GLOB_RECURSE family_files CONFIGURE_DEPENDS
     ${PROJECT_SOURCE_DIR}/workloads/families.inc ${PROJECT_SOURCE_DIR}/harness/families.inc)
list(TRANSFORM family_files REPLACE "^.+$" "#include \"\\0\"")
list(JOIN family_files "\n" family_includes)
file(CONFIGURE OUTPUT generated/described_families.inc CONTENT "@family_includes@\n" @ONLY)
target_include_directories(clbench_results PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

add_subdirectory(stats)

add_subdirectory(store)
add_subdirectory(signature)
add_subdirectory(analysis)

clbench_optimise_for_size()
add_subdirectory(report)
