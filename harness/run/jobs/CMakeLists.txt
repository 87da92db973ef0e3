clbench_library(jobs
  SOURCES
    batch.cpp benchmark_json.cpp command.cpp command_end.cpp command_parts.cpp health.cpp job.cpp
    kernel_caches.cpp worker_pool.cpp repetition.cpp run.cpp runner.cpp timed_traces.cpp trace_failure.cpp turns.cpp worker_job.cpp
  USES clbench::drivers clbench::suites clbench::trace)
