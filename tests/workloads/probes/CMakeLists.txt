clbench_test(probes
  SOURCES probes_test.cpp
  USES clbench::api_probes)
add_dependencies(probes_test bench bench-worker)
