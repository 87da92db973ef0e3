clbench_library(analysis
  SOURCES averages.cpp baselines.cpp compare.cpp comparison.cpp environment.cpp gate.cpp history.cpp
          matches.cpp past.cpp profile.cpp recurrence.cpp side.cpp statuses.cpp times.cpp vanished.cpp
  USES clbench::stats clbench::store
  PRIVATELY clbench::signature)
