clbench_test(piglit
  SOURCES malformed_test.cpp on_drivers_test.cpp parser_test.cpp properties_test.cpp recipe_test.cpp
          writer_test.cpp
  USES clbench::workloads rapidcheck)
add_dependencies(piglit_test bench bench-worker)
target_compile_definitions(piglit_test PRIVATE CL_TARGET_OPENCL_VERSION=120)
