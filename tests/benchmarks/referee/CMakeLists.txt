add_executable(planted-benchmark planted.cpp)
target_link_libraries(planted-benchmark PRIVATE clbench::recording clbench::referee clbench::jobs)
# The worker and the plugin are looked for beside the running program.
set_target_properties(planted-benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(planted-benchmark bench-worker clbench-oclgrind)
