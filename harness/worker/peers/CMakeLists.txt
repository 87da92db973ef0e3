clbench_library(peers
  SOURCES
    peers.cpp
  USES clbench::opencl clbench::workloads
  PRIVATELY ${CMAKE_DL_LIBS})

find_path(CLBLAST_INCLUDE_DIR clblast_c.h)
if(CLBLAST_INCLUDE_DIR)
  target_sources(clbench_peers PRIVATE clblast.cpp)
  target_include_directories(clbench_peers SYSTEM PRIVATE ${CLBLAST_INCLUDE_DIR})
  target_compile_definitions(clbench_peers PRIVATE CLBENCH_HAS_CLBLAST)
  set_property(SOURCE ${PROJECT_SOURCE_DIR}/workloads/matmul/matmul.cpp
               TARGET_DIRECTORY clbench_workloads APPEND PROPERTY COMPILE_DEFINITIONS CLBENCH_HAS_CLBLAST)
endif()

find_path(CLFFT_INCLUDE_DIR clFFT.h)
if(CLFFT_INCLUDE_DIR)
  target_sources(clbench_peers PRIVATE clfft.cpp)
  target_include_directories(clbench_peers SYSTEM PRIVATE ${CLFFT_INCLUDE_DIR})
  target_compile_definitions(clbench_peers PRIVATE CLBENCH_HAS_CLFFT)
  set_property(SOURCE ${PROJECT_SOURCE_DIR}/workloads/propagate/propagate.cpp
               TARGET_DIRECTORY clbench_workloads APPEND PROPERTY COMPILE_DEFINITIONS CLBENCH_HAS_CLFFT)
endif()
