add_subdirectory(protocol)
add_subdirectory(worker)

clbench_optimise_for_size()
add_subdirectory(supervisor)
add_subdirectory(drivers)
add_subdirectory(suites)
add_subdirectory(jobs)
add_subdirectory(matrix)
