clbench_library(plans
  SOURCES
    assertions.cpp build_excuse.cpp build_options.cpp
    device_facts.cpp device_limits.cpp element_checker.cpp fingerprint.cpp
    image_format.cpp includes.cpp macros.cpp metric.cpp oracle_json.cpp packed_bytes.cpp parameters.cpp plan.cpp plan_json.cpp scalar.cpp
    simulation.cpp snapshot.cpp spirv.cpp snapshot_check.cpp tokens.cpp
  USES clbench::results
  PRIVATELY Boost::headers)
# Headers only, for half precision: plans make no OpenCL call.
target_include_directories(clbench_plans SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(clbench_plans PRIVATE CL_TARGET_OPENCL_VERSION=120)
# Inputs must be the same bits on every host, with or without fused multiply-add.
target_compile_options(clbench_plans PRIVATE -ffp-contract=off)
