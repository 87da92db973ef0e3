clbench_library(verdicts
  SOURCES cases.cpp footnotes.cpp gate.cpp json.cpp profile.cpp steps.cpp
  USES clbench::analysis clbench::views)
