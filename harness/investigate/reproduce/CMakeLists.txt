clbench_library(reproduce
  SOURCES bug.cpp known_bugs.cpp retest.cpp stored_bug.cpp
  USES clbench::matrix clbench::signature clbench::views)
