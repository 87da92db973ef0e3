clbench_test(repro
  SOURCES c_program_test.cpp repro_test.cpp
  USES clbench::repro)
target_include_directories(repro_test SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(repro_test PRIVATE CL_TARGET_OPENCL_VERSION=120)
add_dependencies(repro_test bench bench-worker)
