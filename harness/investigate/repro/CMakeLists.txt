clbench_library(repro
  SOURCES bug_report.cpp c_literals.cpp c_program.cpp c_steps.cpp local_paths.cpp reproducer.cpp trial.cpp
  USES clbench::workaround)
clbench_embed(clbench_repro repro repro_runtime_files ${CMAKE_CURRENT_SOURCE_DIR}/runtime)
