# The spool is a library apart from the file, so that the layer brings no SQLite into a program.
clbench_library(spool
  SOURCES hidden_inputs.cpp recording.cpp recording_json.cpp spool.cpp spool_room.cpp tallies.cpp
  USES clbench::plans)
clbench_library(recording
  SOURCES calls_case.cpp cases.cpp file.cpp misuse.cpp time_case.cpp
  USES clbench::spool clbench::model clbench::referee
  PRIVATELY SQLiteCpp SQLite::SQLite3)
