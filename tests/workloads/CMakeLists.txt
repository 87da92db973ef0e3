clbench_test(algebra
  SOURCES algebra_checks_test.cpp algebra_drivers_test.cpp matmul_shapes_test.cpp
  USES clbench::matrix)
add_dependencies(algebra_test bench bench-worker)
add_subdirectory(piglit)
add_subdirectory(physics)
add_subdirectory(probes)
add_subdirectory(host)
