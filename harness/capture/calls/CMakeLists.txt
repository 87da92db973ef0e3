clbench_library(call_streams SOURCES collect.cpp USES clbench::trace)
if(NOT APPLE)
  clbench_library(calls
    SOURCES arguments.cpp host_memory.cpp log.cpp memory.cpp recorder.cpp sites.cpp stage.cpp
    USES clbench::trace Threads::Threads ${CMAKE_DL_LIBS})
endif()
