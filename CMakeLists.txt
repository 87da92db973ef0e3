cmake_minimum_required(VERSION 3.22)
project(clbench VERSION 1.2.0 DESCRIPTION "Benchmarks and regression tests for OpenCL drivers"
        LANGUAGES C CXX)

option(CLBENCH_TESTS "Build the tests, the quirk driver and the benchmarks" OFF)
option(CLBENCH_WERROR "Treat warnings as errors" OFF)
option(CLBENCH_SANITIZE "Build with AddressSanitizer and UBSan, and the fuzzers; needs Clang" OFF)
option(CMAKE_UNITY_BUILD "Compile in batches: fastest from cold, slowest after one edit" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)  # the recording layer is a shared library
set(CMAKE_UNITY_BUILD_BATCH_SIZE 32)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

add_subdirectory(support)
add_subdirectory(results)
add_subdirectory(opencl)
add_subdirectory(plans)
add_subdirectory(plans/trace)
add_subdirectory(workloads)
add_subdirectory(harness)
include(cmake/install.cmake)

if(CLBENCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
  include(cmake/lint.cmake)
endif()
