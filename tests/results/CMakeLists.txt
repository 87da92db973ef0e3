add_subdirectory(stats)

clbench_library(test_records SOURCES records.cpp USES clbench::results)

clbench_test(results
  SOURCES store/store_test.cpp
  USES clbench::report clbench::store clbench::test_records)
add_subdirectory(analysis)
