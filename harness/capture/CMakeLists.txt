add_subdirectory(calls)
add_subdirectory(recording)
add_subdirectory(layer)

clbench_optimise_for_size()
add_subdirectory(program)
add_subdirectory(stand_in)
