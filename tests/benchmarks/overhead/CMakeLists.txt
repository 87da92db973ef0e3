add_executable(driver-start driver_start.cpp)
target_link_libraries(driver-start PRIVATE clbench::opencl)
set_target_properties(driver-start PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
