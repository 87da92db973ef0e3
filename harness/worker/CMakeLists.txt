add_subdirectory(peers)

add_executable(bench-worker
  audit.cpp calls_runner.cpp device_memory.cpp device_query.cpp executor.cpp job_server.cpp main.cpp plan_runner.cpp
  programs.cpp stdout_capture.cpp turn.cpp)
target_link_libraries(bench-worker PRIVATE
  clbench::api_probes clbench::workloads clbench::opencl clbench::peers clbench::protocol
  benchmark::benchmark ${CMAKE_DL_LIBS})
