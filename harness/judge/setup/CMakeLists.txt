clbench_library(setup
  SOURCES
    check_drivers.cpp check_gpus.cpp check_loader.cpp check_opening.cpp check_program.cpp checks.cpp cures.cpp
    document.cpp examine.cpp facts.cpp finding.cpp installed_drivers.cpp kernel_cache.cpp known.cpp
    linker_log.cpp load_test.cpp loaders.cpp machine.cpp paths.cpp program_run.cpp
  USES clbench::drivers clbench::report
  PRIVATELY clbench::stand_in nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
clbench_embed(clbench_setup setup data_files ${CMAKE_CURRENT_SOURCE_DIR}/data)

# The helpers are in C, because a libstdc++ of their own would displace a driver's.
add_executable(clbench-load-test helpers/load_test.c)
install(TARGETS clbench-load-test RUNTIME DESTINATION lib/clbench)
clbench_module(observer SOURCES helpers/observer.c)
foreach(helper clbench-load-test clbench-observer)
  target_include_directories(${helper} SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
  target_link_libraries(${helper} PRIVATE ${CMAKE_DL_LIBS})
  target_compile_options(${helper} PRIVATE -fno-sanitize=all)
  target_link_options(${helper} PRIVATE -fno-sanitize=all)
endforeach()
add_dependencies(clbench_setup clbench-load-test clbench-observer clbench-stand-in)
