# Found, not listed, so that a new family needs only its line in families.hpp.
file(GLOB top_level_sources CONFIGURE_DEPENDS *.cpp)
clbench_library(workloads
  SOURCES
    ${top_level_sources}
    afm/afm.cpp
    afm/check.cpp
    afm/correlation.cpp
    afm/field_check.cpp
    afm/geometry.cpp
    afm/pairs.cpp
    afm/pipeline.cpp
    afm/relaxation.cpp
    afm/sample.cpp
    afm/scan_check.cpp
    afm/setup.cpp
    afm/xyz.cpp
    dump/npy.cpp
    dump/png.cpp
    fft/host_fft.cpp
    fft/passes.cpp
    matmul/launches.cpp
    matmul/matmul.cpp
    matmul/product.cpp
    piglit/arguments.cpp
    piglit/entries.cpp
    piglit/expectation.cpp
    piglit/image_formats.cpp
    piglit/includes.cpp
    piglit/numbers.cpp
    piglit/parser.cpp
    piglit/recipe.cpp
    piglit/test_section.cpp
    piglit/workload.cpp
    propagate/check.cpp
    propagate/experiment.cpp
    propagate/pipeline.cpp
    propagate/plain.cpp
    propagate/propagate.cpp
    propagate/reference.cpp
    propagate/tuned.cpp
    reduce/reduce.cpp
    reduce/reduction.cpp
    probes/kernel_probes.cpp
    probes/math_functions.cpp
    probes/math_probes.cpp
    probes/probes.cpp
  USES clbench::results
  PRIVATELY Boost::headers PNG::PNG nlohmann_json::nlohmann_json)
clbench_embed(clbench_workloads kernel_files ${PROJECT_SOURCE_DIR}/kernels)
# Headers only, for half precision: workloads make no OpenCL call.
target_include_directories(clbench_workloads SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(clbench_workloads PRIVATE CL_TARGET_OPENCL_VERSION=120)
# Inputs must be the same bits on every host, with or without fused multiply-add.
target_compile_options(clbench_workloads PRIVATE -ffp-contract=off)

add_subdirectory(probes/api)
