clbench_library(drivers
  SOURCES discovery.cpp driver.cpp host.cpp host_trouble.cpp listing.cpp loaded.cpp simulator.cpp simulator_log.cpp worker_process.cpp
  USES clbench::config clbench::protocol clbench::supervisor)
