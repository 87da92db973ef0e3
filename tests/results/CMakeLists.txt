add_subdirectory(stats)

clbench_library(test_records SOURCES records.cpp USES clbench::results)

clbench_test(results
  SOURCES commands/crashes_test.cpp commands/export_test.cpp commands/hostile_text_test.cpp
          commands/local_paths_test.cpp commands/pages_test.cpp
          commands/merge_test.cpp commands/report_test.cpp commands/show_test.cpp
          commands/stored.cpp fixture/fixture_test.cpp commands/survival_test.cpp signature/real_stacks_test.cpp
          signature/rules_test.cpp
          store/store_test.cpp
  USES clbench::test_records clbench::web pugixml::pugixml rapidcheck)
add_dependencies(results_test bench)
add_subdirectory(analysis)
