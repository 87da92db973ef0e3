# These need no driver, and so are built on macOS too.
clbench_test(portable
  SOURCES apple_test.cpp generator_test.cpp plain_supervisor_test.cpp
  USES clbench::generator clbench::signature clbench::supervisor)
