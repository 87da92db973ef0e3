clbench_library(drivers
  SOURCES discovery.cpp driver.cpp host.cpp host_trouble.cpp listing.cpp loaded.cpp simulator.cpp simulator_log.cpp worker_process.cpp
  USES clbench::config clbench::protocol clbench::supervisor)
target_sources(clbench_drivers PRIVATE ${CLBENCH_SYSTEM}/host.cpp)
target_compile_definitions(clbench_drivers PRIVATE
                           CLBENCH_LIBRARY_SUFFIX="${CMAKE_SHARED_LIBRARY_SUFFIX}")
