clbench_library(workloads
  SOURCES
    catalogue.cpp
    device_facts.cpp
    parameters.cpp
    plan.cpp
    scalar.cpp
  USES clbench::results)
