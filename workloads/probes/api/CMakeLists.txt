clbench_library(api_probes
  SOURCES
    api_probes.cpp
    binaries.cpp
    callbacks.cpp
    command_buffers.cpp
    includes.cpp
    profiling_clock.cpp
    queues.cpp
    fixture.cpp
    timed_calls.cpp
    timed_launches.cpp
    timed_objects.cpp
    timed_transfers.cpp
    versions.cpp
    work_groups.cpp
  USES clbench::opencl clbench::workloads
  PRIVATELY ${CMAKE_DL_LIBS} Threads::Threads)
