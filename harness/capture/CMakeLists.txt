add_subdirectory(recording)
if(NOT APPLE)
  add_subdirectory(layer)
endif()

clbench_optimise_for_size()
add_subdirectory(program)
