clbench_library(signature
  SOURCES
    expectations.cpp frame.cpp groups.cpp last_words.cpp messages.cpp rules_1.cpp rules_2.cpp
    rules_3.cpp signature.cpp signing.cpp stack.cpp wrapped_output.cpp
  USES clbench::store
  PRIVATELY Boost::headers)
