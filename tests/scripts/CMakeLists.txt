clbench_test(scripts SOURCES bisect_test.cpp layers_test.cpp nightly_test.cpp package_test.cpp)
add_dependencies(scripts_test bench bench-worker)
