clbench_library(supervisor
  SOURCES
    child.cpp kernel_log.cpp process.cpp procfs.cpp spawn.cpp supervisor.cpp unwind.cpp warden.cpp
    watcher.cpp
  USES clbench::protocol Threads::Threads
  PRIVATELY Boost::filesystem $<TARGET_NAME_IF_EXISTS:Boost::process> PkgConfig::LIBDW)
