clbench_test(harness
  SOURCES
    batch_test.cpp benchmark_json_test.cpp blame_test.cpp commands_test.cpp drivers_test.cpp
    executor_test.cpp fold_test.cpp host_trouble_test.cpp isolation_test.cpp
    released_test.cpp resume_test.cpp runner_test.cpp selection_test.cpp settings_test.cpp suite_formats_test.cpp
    suites_test.cpp supervisor_test.cpp
    timing_test.cpp travel_test.cpp
  USES clbench::matrix rapidcheck)
add_dependencies(harness_test bench bench-worker)
# The same again on the path that macOS takes, but for those that are about the tracer.
gtest_discover_tests(harness_test DISCOVERY_MODE PRE_TEST TEST_PREFIX Posix/
                     TEST_FILTER "Isolation*:Supervisor.*:-*DriversThread*:*TracingIsForbidden*"
                     PROPERTIES TIMEOUT 900 ENVIRONMENT CLBENCH_SUPERVISOR=posix)
# Some tests start workers themselves, which are looked for beside the running program.
file(CREATE_LINK ../bench-worker ${PROJECT_BINARY_DIR}/tests/bench-worker SYMBOLIC)
add_subdirectory(repro)
add_subdirectory(setup)
add_subdirectory(diagnose)
add_subdirectory(calls)
add_subdirectory(profile)
add_subdirectory(record)
add_subdirectory(referee)
add_subdirectory(validate)
add_subdirectory(shrink)
add_subdirectory(fuzz)
