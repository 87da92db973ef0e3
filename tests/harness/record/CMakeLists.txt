add_executable(recorded-app app.c)
target_link_libraries(recorded-app PRIVATE OpenCL::OpenCL Threads::Threads)
if(CLBENCH_SANITIZE)
  # The layer needs the sanitisers' runtime for C++.
  set_target_properties(recorded-app PROPERTIES LINKER_LANGUAGE CXX)
endif()

clbench_test(record SOURCES file_test.cpp foreground_test.cpp record_test.cpp referee_test.cpp replay_test.cpp USES clbench::recording clbench::store SQLiteCpp)
add_dependencies(record_test bench bench-worker clbench-layer clbench-oclgrind recorded-app)
