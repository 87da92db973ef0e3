clbench_library(matrix
  SOURCES
    batch_blame.cpp
    cell.cpp refereed_rows.cpp side_by_side.cpp dump.cpp fold.cpp host_turns.cpp options.cpp progress.cpp resume.cpp run_matrix.cpp run_writer.cpp schedule.cpp scheduler.cpp
    selection.cpp stopping.cpp timed_row.cpp timing.cpp untimed.cpp
  USES clbench::jobs clbench::store
  PRIVATELY clbench::report clbench::stats)
