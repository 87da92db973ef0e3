clbench_library(sequences
  SOURCES
    buffers.cpp chooser.cpp command_buffers.cpp commands.cpp coverage.cpp ending.cpp events.cpp
    generator.cpp images.cpp kernels.cpp lifetimes.cpp maps.cpp queries.cpp rectangles.cpp
    refusals.cpp sequence.cpp svm.cpp
  USES clbench::model)
