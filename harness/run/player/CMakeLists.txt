clbench_library(player
  SOURCES breakdown.cpp callbacks.cpp checks.cpp endings.cpp native_call.cpp player.cpp
          shared_programs.cpp target.cpp timeline.cpp timer.cpp
  USES clbench::model Threads::Threads ${CMAKE_DL_LIBS})
