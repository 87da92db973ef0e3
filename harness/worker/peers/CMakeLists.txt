clbench_library(peers
  SOURCES
    peers.cpp
  USES clbench::opencl clbench::workloads
  PRIVATELY ${CMAKE_DL_LIBS})
