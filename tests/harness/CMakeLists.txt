clbench_test(harness
  SOURCES
    benchmark_json_test.cpp commands_test.cpp drivers_test.cpp executor_test.cpp isolation_test.cpp
    manual_test.cpp resume_test.cpp selection_test.cpp settings_test.cpp supervisor_test.cpp
    timing_test.cpp
  USES clbench::matrix rapidcheck)
add_dependencies(harness_test bench bench-worker)
add_subdirectory(repro)
