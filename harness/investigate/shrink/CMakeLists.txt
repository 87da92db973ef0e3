clbench_library(shrink
  SOURCES
    code.cpp cvise.cpp expression_passes.cpp expressions.cpp interestingness.cpp launch_passes.cpp
    name_passes.cpp reducer.cpp shrink.cpp statement_passes.cpp syntax.cpp tools.cpp
  USES clbench::jobs clbench::recording clbench::referee clbench::signature )
