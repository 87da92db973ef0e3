clbench_library(trace
  SOURCES
    builder.cpp constants.cpp native.cpp parse.cpp region.cpp stream_reader.cpp stream_writer.cpp table.cpp
    text.cpp trace.cpp
  USES clbench::plans)
# Headers only, for the constants: a trace is data.
target_include_directories(clbench_trace SYSTEM PUBLIC ${OpenCL_INCLUDE_DIRS})
