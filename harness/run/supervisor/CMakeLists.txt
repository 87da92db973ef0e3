clbench_library(supervisor
  SOURCES
    apple/mach_o.cpp apple/stack_formats.cpp child.cpp held_signals.cpp kernel_log.cpp process.cpp
    reported_stacks.cpp shared_streams.cpp shortage.cpp signal_relay.cpp spawn.cpp supervisor.cpp
    tree.cpp warden.cpp watcher.cpp
  USES clbench::protocol Threads::Threads
  PRIVATELY Boost::headers $<TARGET_NAME_IF_EXISTS:Boost::process> nlohmann_json::nlohmann_json)
# Boost.Asio is slow to compile, so edits to the other files should not pay for it.
set_source_files_properties(spawn.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(APPLE)
  target_sources(clbench_supervisor PRIVATE macos/system.cpp)
else()
  target_sources(clbench_supervisor PRIVATE
                 linux/procfs.cpp linux/system.cpp linux/tracer.cpp linux/unwind.cpp)
  target_link_libraries(clbench_supervisor PRIVATE PkgConfig::LIBDW)
endif()
