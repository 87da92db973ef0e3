clbench_test(host
  SOURCES apple_silicon_test.cpp features_test.cpp overhead_test.cpp
  USES clbench::store clbench::supervisor clbench::workloads)
add_dependencies(host_test bench bench-worker)
