clbench_library(generator
  SOURCES
    control.cpp expressions.cpp generator.cpp helpers.cpp operations.cpp reals.cpp
    sharing.cpp state.cpp statements.cpp values.cpp variables.cpp
  USES clbench::plans)
