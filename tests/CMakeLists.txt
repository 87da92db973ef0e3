find_package(GTest REQUIRED)
include(GoogleTest)

# Tests wait on drivers and child processes, so optimising their own code buys nothing.
add_compile_options(-O0)
add_compile_definitions(_GLIBCXX_ASSERTIONS)

clbench_library(test_support
  SOURCES support/sandbox.cpp
  USES clbench::support nlohmann_json::nlohmann_json GTest::gmock)
target_compile_definitions(clbench_test_support PUBLIC
  CLBENCH_SOURCE_DIR="${PROJECT_SOURCE_DIR}" CLBENCH_BUILD_DIR="${PROJECT_BINARY_DIR}"
  CLBENCH_LIBRARY_DIR="/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}")

# clbench_test(NAME SOURCES files... USES libraries...) builds tests/NAME_test.
function(clbench_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;USES" ${ARGN})
  add_executable(${name}_test ${ARG_SOURCES})
  target_link_libraries(${name}_test PRIVATE ${ARG_USES} clbench::test_support GTest::gmock_main)
  set_target_properties(${name}_test PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  if(NOT APPLE)
    add_dependencies(${name}_test quirk-driver)
  endif()
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST
                       PROPERTIES TIMEOUT 900 ENVIRONMENT RC_PARAMS=seed=1)
endfunction()

# It compiles the C programs that tests record, in which the layer needs the sanitisers' runtime.
set(host_compiler cc)
if(CLBENCH_SANITIZE)
  set(host_compiler "${CMAKE_CXX_COMPILER} -fsanitize=address,undefined -x c")
endif()

add_subdirectory(harness/portable)
# The others need the quirk driver, Oclgrind and Debian's tools.
if(APPLE)
  return()
endif()

find_package(rapidcheck REQUIRED)
add_subdirectory(quirk_driver)
add_subdirectory(harness)
add_subdirectory(harness/suites)
add_subdirectory(manual)
add_subdirectory(plans)
add_subdirectory(results)
add_subdirectory(scripts)
add_subdirectory(workloads)

clbench_test(support SOURCES support/hash_test.cpp support/output_test.cpp)
clbench_test(install SOURCES install_test.cpp)
add_dependencies(install_test bench-worker clbench-layer clbench-oclgrind manual-pages)

add_subdirectory(benchmarks/noise)
add_subdirectory(benchmarks/overhead)
add_subdirectory(benchmarks/referee)
add_subdirectory(benchmarks/scale)
add_subdirectory(benchmarks/validate)
if(CLBENCH_SANITIZE)
  add_subdirectory(fuzz)
endif()
