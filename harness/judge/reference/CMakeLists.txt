clbench_library(referee
  SOURCES
    allowed_outputs.cpp assessment.cpp disputes.cpp evidence.cpp examiner.cpp macros.cpp numbers.cpp
    referee.cpp reference.cpp
    source_edits.cpp source_lines.cpp strict_compiler.cpp vote.cpp
  USES clbench::plans
  PRIVATELY clbench::signature)
