clbench_library(fuzz
  SOURCES
    bug_keys.cpp call_log.cpp call_search.cpp call_tester.cpp call_triage.cpp campaign.cpp
    confirmation.cpp constructs.cpp device_log.cpp fuzz_run.cpp kernel_search.cpp report.cpp
    script_passes.cpp search_log.cpp tester.cpp triage.cpp
  USES clbench::generator clbench::sequences clbench::shrink)
