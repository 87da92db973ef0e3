clbench_library(peers
  SOURCES
    peers.cpp
  USES clbench::opencl clbench::plans
  PRIVATELY ${CMAKE_DL_LIBS})

# Builds NAME.cpp if the library's header is found, and tells the family's source, which then lists
# the peer's cases.
function(clbench_peer name header family_source)
  string(TOUPPER ${name} upper)
  find_path(${upper}_INCLUDE_DIR ${header})
  if(NOT ${upper}_INCLUDE_DIR)
    return()
  endif()
  target_sources(clbench_peers PRIVATE ${name}.cpp)
  target_include_directories(clbench_peers SYSTEM PRIVATE ${${upper}_INCLUDE_DIR})
  target_compile_definitions(clbench_peers PRIVATE CLBENCH_HAS_${upper})
  set_property(SOURCE ${PROJECT_SOURCE_DIR}/workloads/${family_source}
               TARGET_DIRECTORY clbench_workloads
               APPEND PROPERTY COMPILE_DEFINITIONS CLBENCH_HAS_${upper})
endfunction()

clbench_peer(clblast clblast_c.h matmul/matmul.cpp)
clbench_peer(clfft clFFT.h propagate/propagate.cpp)
