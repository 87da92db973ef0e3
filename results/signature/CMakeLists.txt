clbench_library(signature
  SOURCES expectations.cpp frame.cpp groups.cpp messages.cpp rules.cpp signature.cpp stack.cpp
  USES clbench::store)
