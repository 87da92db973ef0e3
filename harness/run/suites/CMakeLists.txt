clbench_library(suites
  SOURCES
    cts.cpp junit.cpp out_folder.cpp printed.cpp reruns.cpp stop_flags.cpp suite_result.cpp
    tap.cpp test_failure.cpp test_list.cpp
  USES clbench::results
  PRIVATELY Boost::headers clbench::signature pugixml::pugixml)
