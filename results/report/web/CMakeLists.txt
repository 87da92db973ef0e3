clbench_library(web
  SOURCES case_pages.cpp changes.cpp chart.cpp comparison_page.cpp failures_table.cpp
          family_pages.cpp history_charts.cpp index_page.cpp local_paths.cpp marks.cpp
          matrix_page.cpp page.cpp profile_chart.cpp signature_pages.cpp site.cpp
  USES clbench::verdicts)
target_include_directories(clbench_web SYSTEM PRIVATE ${MUSTACHE_INCLUDE_DIR})
clbench_embed(clbench_web report web_assets ${CMAKE_CURRENT_SOURCE_DIR}/assets)
