clbench_library(protocol
  SOURCES protocol.cpp
  USES clbench::workloads)

add_subdirectory(peers)

add_executable(bench-worker
  case_runner.cpp device_memory.cpp device_query.cpp executor.cpp main.cpp turn.cpp)
target_link_libraries(bench-worker PRIVATE
  clbench::api_probes clbench::channel clbench::opencl clbench::peers clbench::protocol
  benchmark::benchmark ${CMAKE_DL_LIBS})
