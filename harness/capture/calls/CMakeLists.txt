clbench_library(call_streams SOURCES collect.cpp USES clbench::trace)
if(NOT APPLE)
  clbench_library(calls
    SOURCES
      arguments.cpp guarded_maps.cpp host_memory.cpp host_watch.cpp log.cpp memory.cpp recorder.cpp
      sites.cpp stage.cpp watchpoints.cpp
    USES clbench::trace Threads::Threads ${CMAKE_DL_LIBS})
endif()
