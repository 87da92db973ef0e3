clbench_library(api_probes
  SOURCES
    api_probes.cpp
    binaries.cpp
    callbacks.cpp
    includes.cpp
    profiling_clock.cpp
    queues.cpp
    fixture.cpp
    versions.cpp
    work_groups.cpp
  USES clbench::opencl clbench::workloads
  PRIVATELY ${CMAKE_DL_LIBS} Threads::Threads)
