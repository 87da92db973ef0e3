clbench_library(report
  SOURCES document.cpp format.cpp markdown.cpp table.cpp
  USES clbench::results)

add_subdirectory(views)
add_subdirectory(verdicts)
add_subdirectory(export)
add_subdirectory(web)
