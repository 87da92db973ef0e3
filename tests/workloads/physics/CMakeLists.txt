clbench_test(physics
  SOURCES afm_test.cpp checks_test.cpp drivers_test.cpp parameters_test.cpp propagate_test.cpp
          xyz_test.cpp
  USES clbench::workloads PNG::PNG rapidcheck)
add_dependencies(physics_test bench bench-worker)
