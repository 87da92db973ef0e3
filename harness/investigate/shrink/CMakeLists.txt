clbench_library(shrink
  SOURCES
    code.cpp cvise.cpp expression_passes.cpp expressions.cpp interestingness.cpp launch_passes.cpp layout.cpp
    listed_test.cpp name_passes.cpp plan_passes.cpp shrink.cpp shrink_trace.cpp statement_passes.cpp stored_failure.cpp syntax.cpp tools.cpp
    trace_passes.cpp trace_sizes.cpp
  USES clbench::recording clbench::referee clbench::repro clbench::workloads)
