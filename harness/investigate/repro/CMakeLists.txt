clbench_library(repro
  SOURCES
    bug_report.cpp c_arguments.cpp c_calls.cpp c_literals.cpp c_program.cpp c_script.cpp local_paths.cpp
    misuse.cpp plan_script.cpp reproducer.cpp trace_script.cpp trial.cpp
  USES clbench::model clbench::validate clbench::workaround)
clbench_embed(clbench_repro repro repro_runtime_files ${CMAKE_CURRENT_SOURCE_DIR}/runtime)
