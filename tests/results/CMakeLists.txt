add_subdirectory(stats)
