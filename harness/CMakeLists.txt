add_subdirectory(run)
add_subdirectory(capture)
add_subdirectory(judge)

clbench_optimise_for_size()
add_subdirectory(config)
add_subdirectory(judge/setup)
add_subdirectory(investigate)
add_subdirectory(cli)
