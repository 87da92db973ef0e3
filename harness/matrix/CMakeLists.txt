clbench_library(matrix
  SOURCES
    attempt.cpp benchmark_json.cpp case_run.cpp command_attempt.cpp final_results.cpp
    kernel_caches.cpp progress.cpp round.cpp runner.cpp schedule.cpp selection.cpp timing.cpp
    whole_run.cpp
  USES clbench::drivers clbench::store
  PRIVATELY clbench::report clbench::stats)
