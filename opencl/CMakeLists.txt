clbench_library(opencl
  SOURCES error_name.cpp session.cpp
  USES clbench::results)
target_include_directories(clbench_opencl SYSTEM PUBLIC ${CLHPP_INCLUDE_DIR} ${OpenCL_INCLUDE_DIRS})
# On macOS, each worker links to its own.
if(NOT APPLE)
  target_link_libraries(clbench_opencl PUBLIC OpenCL::OpenCL)
endif()
target_compile_definitions(clbench_opencl PUBLIC
  CL_TARGET_OPENCL_VERSION=120 CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=110)
