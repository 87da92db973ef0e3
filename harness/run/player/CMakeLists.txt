clbench_library(player
  SOURCES callbacks.cpp checks.cpp endings.cpp native_call.cpp player.cpp target.cpp
  USES clbench::model Threads::Threads ${CMAKE_DL_LIBS})
