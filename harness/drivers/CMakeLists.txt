clbench_library(drivers
  SOURCES discovery.cpp driver.cpp host.cpp listing.cpp worker_process.cpp
  USES clbench::config clbench::protocol clbench::supervisor)
