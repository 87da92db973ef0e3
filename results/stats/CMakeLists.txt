clbench_library(stats
  SOURCES accepted_ratio.cpp paired.cpp spread.cpp steps.cpp stopping.cpp summary.cpp unpaired.cpp
          verdict.cpp
  USES clbench::results
  PRIVATELY Boost::headers)
