clbench_test(analysis
  SOURCES command_test.cpp compare_test.cpp gate_test.cpp history_test.cpp recurrence_test.cpp
  USES clbench::analysis clbench::signature clbench::test_records)
add_dependencies(analysis_test bench)
