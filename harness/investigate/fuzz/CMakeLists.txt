clbench_library(fuzz
  SOURCES diagnosis.cpp findings.cpp hunt.cpp ledger.cpp tester.cpp triage.cpp
  USES clbench::generator clbench::jobs clbench::signature clbench::store clbench::workaround
       clbench::workloads)
