# Without it, Oclgrind still referees, but misses undefined arithmetic and keeps its own bugs.
find_path(OCLGRIND_INCLUDE_DIR oclgrind/Plugin.h)
find_library(OCLGRIND_LIBRARY oclgrind)
if(NOT OCLGRIND_INCLUDE_DIR OR NOT OCLGRIND_LIBRARY)
  return()
endif()
clbench_module(oclgrind SOURCES builtins.cpp call.cpp corrections.cpp plugin.cpp USES ${OCLGRIND_LIBRARY})
target_include_directories(clbench-oclgrind SYSTEM PRIVATE ${OCLGRIND_INCLUDE_DIR} ${OpenCL_INCLUDE_DIRS})
# As Oclgrind is built.
target_compile_options(clbench-oclgrind PRIVATE -fno-rtti -fno-sanitize=all)
target_link_options(clbench-oclgrind PRIVATE -fno-sanitize=all)
