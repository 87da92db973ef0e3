clbench_library(analysis
  SOURCES averages.cpp compare.cpp comparison.cpp environment.cpp gate.cpp history.cpp matches.cpp
          side.cpp statuses.cpp times.cpp
  USES clbench::stats clbench::store
  PRIVATELY clbench::signature)
