clbench_test(referee SOURCES reference_test.cpp sources_test.cpp vote_test.cpp USES clbench::referee clbench::jobs)
add_dependencies(referee_test bench-worker clbench-oclgrind)
# The plugin is looked for beside the running program.
file(CREATE_LINK ../libclbench-oclgrind.so ${PROJECT_BINARY_DIR}/tests/libclbench-oclgrind.so SYMBOLIC)
