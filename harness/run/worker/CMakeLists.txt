add_subdirectory(peers)

add_library(clbench_worker OBJECT
  audit.cpp binary_cache.cpp calls_runner.cpp device_memory.cpp device_query.cpp executor.cpp job_server.cpp main.cpp plan_runner.cpp
  programs.cpp stdout_capture.cpp timed_trace.cpp turn.cpp)
target_link_libraries(clbench_worker PUBLIC
  clbench::api_probes clbench::workloads clbench::opencl clbench::peers clbench::player clbench::protocol
  benchmark::benchmark ${CMAKE_DL_LIBS})

add_executable(bench-worker)
target_link_libraries(bench-worker PRIVATE clbench_worker ${OPENCL_FRAMEWORK})
if(APPLE)
  # Apple's framework loads no other driver, and no loader offers Apple's.
  add_executable(bench-worker-icd)
  target_link_libraries(bench-worker-icd PRIVATE clbench_worker ${OPENCL_LOADER})
  set_target_properties(bench-worker-icd PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS bench-worker-icd)
endif()
