clbench_library(referee
  SOURCES layouts.cpp leeway.cpp nudges.cpp referee.cpp traits.cpp
  USES clbench::plans
  PRIVATELY clbench::signature)
