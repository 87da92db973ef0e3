add_executable(calls-app calls_app.c)
target_link_libraries(calls-app PRIVATE OpenCL::OpenCL Threads::Threads)
if(CLBENCH_SANITIZE)
  # The layer needs the sanitisers' runtime for C++.
  set_target_properties(calls-app PROPERTIES LINKER_LANGUAGE CXX)
endif()

clbench_test(model SOURCES model_test.cpp USES clbench::model clbench::player)
clbench_test(calls SOURCES calls_test.cpp shrink_calls_test.cpp USES clbench::shrink)
add_dependencies(calls_test bench bench-worker clbench-layer calls-app)
