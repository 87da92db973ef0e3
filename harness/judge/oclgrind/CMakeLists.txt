# Without the plugin Oclgrind does not referee, and recorded launches are left to the drivers' vote.
find_path(OCLGRIND_INCLUDE_DIR oclgrind/Plugin.h)
find_library(OCLGRIND_LIBRARY oclgrind)
if(NOT OCLGRIND_INCLUDE_DIR OR NOT OCLGRIND_LIBRARY)
  message(WARNING "Oclgrind's headers (liboclgrind-dev) are missing, so the referee is not built")
  return()
endif()
clbench_module(oclgrind
  SOURCES
    argument_use.cpp call.cpp corrections.cpp error_bounds.cpp global_memory.cpp images.cpp kernel_facts.cpp
    perturbation.cpp plugin.cpp races.cpp schedule.cpp undefined_values.cpp
  USES ${OCLGRIND_LIBRARY} clbench::plans)
target_include_directories(clbench-oclgrind SYSTEM PRIVATE ${OCLGRIND_INCLUDE_DIR} ${OpenCL_INCLUDE_DIRS})
# Oclgrind is built without RTTI and sanitisers. It has no interface for choosing a launch's
# work-groups, so schedule.cpp sets private members.
target_compile_options(clbench-oclgrind PRIVATE -fno-rtti -fno-sanitize=all -fno-access-control -ffp-contract=off)
