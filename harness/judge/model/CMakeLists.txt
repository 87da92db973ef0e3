clbench_library(model
  SOURCES
    answers.cpp command_rules.cpp contents.cpp effects.cpp execution.cpp judge.cpp known_kernels.cpp
    memory_rules.cpp model.cpp order.cpp pixels.cpp probes.cpp program_rules.cpp rules.cpp state.cpp update.cpp
  USES clbench::trace)
