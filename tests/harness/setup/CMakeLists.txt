# The tests copy these into set-ups of their own, and load them into programs with no sanitiser.
add_library(fake-driver MODULE fake_driver.c)
add_library(plain-loader SHARED plain_loader.cpp)
target_include_directories(plain-loader PRIVATE ${PROJECT_SOURCE_DIR}
                           ${PROJECT_BINARY_DIR}/harness/capture/stand_in)
target_link_options(plain-loader PRIVATE LINKER:--version-script,${CMAKE_CURRENT_SOURCE_DIR}/plain_loader.map)
set_target_properties(plain-loader PROPERTIES OUTPUT_NAME OpenCL SUFFIX .so.1)
add_executable(choosing-app choosing_app.c)
target_link_libraries(choosing-app PRIVATE OpenCL::OpenCL)
foreach(target fake-driver plain-loader choosing-app)
  target_include_directories(${target} SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
  target_compile_options(${target} PRIVATE -fno-sanitize=all)
  target_link_options(${target} PRIVATE -fno-sanitize=all)
endforeach()

clbench_test(setup
  SOURCES drivers_test.cpp gpus_test.cpp linker_log_test.cpp program_test.cpp stand_in_test.cpp
  USES clbench::setup)
target_compile_definitions(setup_test PRIVATE FAKE_DRIVER="$<TARGET_FILE:fake-driver>"
                           PLAIN_LOADER="$<TARGET_FILE:plain-loader>")
target_compile_definitions(setup_test PRIVATE HOST_COMPILER="${host_compiler}")
add_dependencies(setup_test bench bench-worker clbench-layer choosing-app fake-driver plain-loader)
# The helper is looked for beside the running program.
file(CREATE_LINK ../clbench-load-test ${PROJECT_BINARY_DIR}/tests/clbench-load-test SYMBOLIC)
