clbench_library(supervisor
  SOURCES
    apple/mach_o.cpp apple/stack_formats.cpp child.cpp held_signals.cpp kernel_log.cpp process.cpp
    reported_stacks.cpp shortage.cpp spawn.cpp supervisor.cpp tree.cpp warden.cpp watcher.cpp
  USES clbench::protocol Threads::Threads
  PRIVATELY Boost::headers nlohmann_json::nlohmann_json)
if(APPLE)
  target_sources(clbench_supervisor PRIVATE macos/system.cpp)
else()
  target_sources(clbench_supervisor PRIVATE
                 linux/procfs.cpp linux/system.cpp linux/tracer.cpp linux/unwind.cpp)
  target_link_libraries(clbench_supervisor PRIVATE PkgConfig::LIBDW)
endif()
