clbench_library(protocol
  SOURCES channel.cpp protocol.cpp
  USES clbench::plans)
