clbench_library(generator
  SOURCES
    control.cpp draft.cpp expressions.cpp generator.cpp helpers.cpp operations.cpp reals.cpp
    sharing.cpp statements.cpp values.cpp variables.cpp
  USES clbench::plans)
