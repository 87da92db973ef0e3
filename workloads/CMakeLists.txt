# Found, not listed, so that a new family needs only its line in families.hpp.
file(GLOB top_level_sources CONFIGURE_DEPENDS *.cpp)
clbench_library(workloads
  SOURCES
    ${top_level_sources}
    afm/afm.cpp
    afm/check.cpp
    afm/correlation.cpp
    afm/elements.cpp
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
    features/features.cpp
    fft/host_fft.cpp
    fft/passes.cpp
    matmul/launches.cpp
    matmul/matmul.cpp
    matmul/product.cpp
    matmul/product_check.cpp
    overhead/api.cpp
    overhead/compile.cpp
    piglit/arguments.cpp
    piglit/entries.cpp
    piglit/image_formats.cpp
    piglit/kernel_case.cpp
    piglit/local_arrays.cpp
    piglit/numbers.cpp
    piglit/parser.cpp
    piglit/recipe.cpp
    piglit/spirv.cpp
    piglit/test_section.cpp
    piglit/writer.cpp
    propagate/check.cpp
    propagate/experiment.cpp
    propagate/pipeline.cpp
    propagate/plain.cpp
    propagate/propagate.cpp
    propagate/reference.cpp
    propagate/tuned.cpp
    reduce/reduce.cpp
    reduce/reduction.cpp
    reduce/reduction_check.cpp
    runtime/runtime.cpp
    probes/kernel_probes.cpp
    probes/math_functions.cpp
    probes/math_probes.cpp
    probes/probes.cpp
  USES clbench::plans clbench::trace
  PRIVATELY Boost::headers PNG::PNG nlohmann_json::nlohmann_json)
# Boost.Multiprecision takes longer to compile than a whole batch.
set_source_files_properties(probes/math_functions.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS -O0)
clbench_embed(clbench_workloads workloads kernel_files ${PROJECT_SOURCE_DIR}/kernels)
clbench_embed(clbench_workloads workloads runtime_bug_files ${CMAKE_CURRENT_SOURCE_DIR}/runtime/bugs)
find_program(SPIRV_ASSEMBLER spirv-as)
set(features ${CMAKE_CURRENT_SOURCE_DIR}/features)
add_custom_command(OUTPUT affine_module.cpp VERBATIM
  COMMAND ${CMAKE_COMMAND} -DASSEMBLER=${SPIRV_ASSEMBLER} -DSOURCE=${features}/affine.spvasm
          -DOUTPUT=affine_module.cpp -P ${features}/spirv.cmake
  DEPENDS ${features}/affine.spvasm ${features}/spirv.cmake)
target_sources(clbench_workloads PRIVATE affine_module.cpp)
set_source_files_properties(affine_module.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Headers only, for image formats: workloads make no OpenCL call.
target_include_directories(clbench_workloads SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(clbench_workloads PRIVATE CL_TARGET_OPENCL_VERSION=120)
# Inputs must be the same bits on every host, with or without fused multiply-add.
target_compile_options(clbench_workloads PRIVATE -ffp-contract=off)

add_subdirectory(probes/api)
