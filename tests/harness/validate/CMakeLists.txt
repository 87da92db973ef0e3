add_executable(misuse-app misuse_app.c)
target_link_libraries(misuse-app PRIVATE OpenCL::OpenCL Threads::Threads)
# Its mistakes are deliberate, and findings must name their lines.
target_compile_options(misuse-app PRIVATE -g -O0 -w -fno-sanitize=all)
if(CLBENCH_SANITIZE)
  # The layer needs the sanitisers' runtime for C++.
  set_target_properties(misuse-app PROPERTIES LINKER_LANGUAGE CXX)
endif()

clbench_test(validate SOURCES findings_test.cpp validate_test.cpp USES clbench::validate)
add_dependencies(validate_test bench bench-worker clbench-layer misuse-app)
