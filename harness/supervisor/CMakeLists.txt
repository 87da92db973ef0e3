clbench_library(supervisor
  SOURCES
    child.cpp kernel_log.cpp process.cpp procfs.cpp shortage.cpp spawn.cpp tree.cpp supervisor.cpp unwind.cpp warden.cpp
    watcher.cpp
  USES clbench::protocol Threads::Threads
  PRIVATELY Boost::headers PkgConfig::LIBDW)
