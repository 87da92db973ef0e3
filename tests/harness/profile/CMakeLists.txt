add_executable(profiled-app profiled_app.c)
target_link_libraries(profiled-app PRIVATE OpenCL::OpenCL)
if(CLBENCH_SANITIZE)
  # The layer needs the sanitisers' runtime for C++.
  set_target_properties(profiled-app PROPERTIES LINKER_LANGUAGE CXX)
endif()

clbench_test(profile SOURCES breakdown_test.cpp comparison_test.cpp profile_test.cpp
             USES clbench::player clbench::verdicts)
add_dependencies(profile_test bench bench-worker clbench-layer calls-app profiled-app)
