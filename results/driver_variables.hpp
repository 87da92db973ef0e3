#pragma once

// Decides which environment variables are a driver's settings. Those are stored with results and
// recordings, which users publish, so a prefix alone is not enough: LP_PASSWORD is not llvmpipe's.

#include <cctype>
#include <string>
#include <string_view>
#include <vector>

#include "results/target.hpp"
#include "support/text.hpp"

namespace clbench {

/// The settings that drivers are known to read. Each entry is a prefix, and then the rests of the
/// names. A rest may be a glob.
inline constexpr std::string_view known_driver_variables[] = {
    // NOLINTBEGIN(bugprone-suspicious-missing-comma): each list is one literal over several lines.
    "OPENCL_ LAYERS",
    "POCL_ AFFINITY ARGS_CLANG ARGS_LD ARGS_LLVM_* BINARY_SPECIALIZE_WG BITCODE_FINALIZER BUILDING "
    "CPU_LOCAL_MEM_SIZE CPU_MAX_CU_COUNT CPU_MIN_CU_COUNT CPU_VENDOR_ID_OVERRIDE "
    "CUDA_DISABLE_QUEUE_THREADS CUDA_DUMP_NVVM CUDA_GPU_ARCH CUDA_TOOLKIT_PATH DEBUG "
    "DEBUG_LLVM_PASSES DEVICES DISCOVERY DRIVER_VERSION_OVERRIDE DUMP_TASK_GRAPHS ENABLE_UNINIT "
    "EXTRA_BUILD_FLAGS FORCE_PARALLEL_OUTER_LOOP FULL_REPLICATION_THRESHOLD IGNORE_CL_STD "
    "KERNELLIB_NAME KERNEL_CACHE LEAVE_KERNEL_COMPILER_TEMP_FILES LLVM_CPU_NAME LLVM_VERIFY "
    "MAX_COMPUTE_UNITS MAX_PTHREAD_COUNT MAX_WORK_GROUP_SIZE MEMORY_LIMIT OFFLINE_COMPILE "
    "PATH_CLANG PATH_LD PATH_LLVM_* PATH_SPIRV_LINK PLATFORM_NAME_OVERRIDE PREGION_VALUE_REMAT "
    "PTHREAD_MIN_THREADS SIGFPE_HANDLER SIGUSR2_HANDLER STARTUP_DELAY TBB_GRAIN_SIZE "
    "TBB_PARTITIONER TRACING TRACING_FILTER TRACING_OPT VECTORIZER_FORCE_VECTOR_WIDTH "
    "VECTORIZER_PREFER_VECTOR_WIDTH VECTORIZER_REMARKS WILOOPS_MAX_UNROLL_COUNT WORK_GROUP_METHOD "
    "WORK_GROUP_SPECIALIZATION *[0-9]_PARAMETERS",
    "OCLGRIND_ BUILD_OPTIONS CHECK_API COMPUTE_UNITS CONSTANT_MEM_SIZE DATA_RACES DISABLE_PCH "
    "GLOBAL_MEM_SIZE LOCAL_MEM_SIZE LOG MAX_ERRORS MAX_WGSIZE NUM_THREADS PCH_DIR PLUGINS QUICK "
    "UNIFORM_WRITES UNINITIALIZED",
    "CLVK_ CLSPV_NATIVE_BUILTINS CLSPV_OPTIONS CLSPV_PATH CONFIG_FILE DEVICE_EXTENSIONS "
    "DEVICE_EXTENSIONS_MASKED MAX_CMD_BATCH_SIZE MAX_CMD_GROUP_SIZE MAX_FIRST_CMD_BATCH_SIZE "
    "SPIRV_ARCH",
    "RUSTICL_ CL_VERSION DEBUG DEVICE_TYPE ENABLE FEATURES MAX_WORK_GROUPS",
    "CLOVER_ DEBUG DEVICE_TYPE *_VERSION_OVERRIDE EXTRA_*_OPTIONS",
    "LP_ CL DEBUG NATIVE_VECTOR_WIDTH NUM_THREADS PERF",
    "GALLIVM_ DEBUG PERF",
    "GALLIUM_ DDEBUG DRIVER NOOP NOSSE OVERRIDE_CPU_CAPS PIPE_SEARCH_DIR THREAD TRACE",
    "MESA_ DEBUG DISK_CACHE_DATABASE EXTENSION_OVERRIDE LOADER_DRIVER_OVERRIDE LOG LOG_LEVEL "
    "SHADER_CACHE_DISABLE SHADER_CACHE_MAX_SIZE SPIRV_LOG_LEVEL VK_DEVICE_SELECT "
    "*_VERSION_OVERRIDE",
    "NIR_ DEBUG",
    "INTEL_ DEBUG",
    "CL_CONFIG_ CPU_EXPENSIVE_MEM_OPT CPU_FORCE_*_SIZE CPU_REQD_SUB_GROUP_SIZE "
    "CPU_RT_LOOP_UNROLL_FACTOR CPU_SUB_GROUP_CONSTRUCTION CPU_TARGET_ARCH CPU_TBB_NUM_WORKERS "
    "CPU_VECTORIZER_MODE CPU_VECTORIZER_TYPE DEVICES LLVM_OPTIONS LTO_PM REPLACE_IR_*_OPTIMIZER "
    "STACK_*_SIZE USE_FAST_RELAXED_MATH USE_VECTORIZER",
    "DPCPP_CPU_ CU_AFFINITY NUM_CUS PLACES SCHEDULE",
    "IGC_ ExtraOCLInternalOptions ExtraOCLOptions OptDisable TotalGRFNum VISAOptions",
    "NEO ReadDebugKeys _CACHE_MAX_SIZE _CACHE_PERSISTENT",
    "Override DefaultFP64Settings",
    "ZE_ AFFINITY_MASK",
    "AMD_ DEBUG OCL_BUILD_OPTIONS OCL_BUILD_OPTIONS_APPEND OCL_LINK_OPTIONS "
    "OCL_LINK_OPTIONS_APPEND COMGR_CACHE_POLICY COMGR_DRIVER_OPTIONS_APPEND",
    "HSA_ CU_MASK ENABLE_SDMA OVERRIDE_GFX_VERSION OVERRIDE_GFX_VERSION_[0-9] "
    "SCRATCH_SINGLE_LIMIT TOOLS_LIB XNACK",
    "ROCR_ VISIBLE_DEVICES",
    "ROC_ ACTIVE_WAIT_TIMEOUT AQL_QUEUE_SIZE ENABLE_PRE_VEGA GLOBAL_CU_MASK SIGNAL_POOL_SIZE",
    "GPU_ DEVICE_ORDINAL MAX_ALLOC_PERCENT MAX_COMMAND_BUFFERS MAX_HEAP_SIZE MAX_HW_QUEUES "
    "MAX_SUBALLOC_SIZE MAX_WORKGROUP_SIZE FORCE_BLIT_COPY_SIZE SINGLE_ALLOC_PERCENT",
    "CUDA_ CACHE_DISABLE DEVICE_MAX_CONNECTIONS DEVICE_ORDER LAUNCH_BLOCKING VISIBLE_DEVICES"};
// NOLINTEND(bugprone-suspicious-missing-comma)

/// Whether the name begins as a driver's settings do. Release 1.1.0 stored every such variable.
inline bool has_driver_prefix(const std::string& name) {
  return passes_filter(
      {"POCL_*",    "OCLGRIND_*",  "CLVK_*",       "RUSTICL_*",    "CLOVER_*",      "LP_*",
       "GALLIVM_*", "GALLIUM_*",   "MESA_*",       "CL_CONFIG_*",  "DPCPP_CPU_*",   "IGC_*",
       "NEO_*",     "AMD_OCL_*",   "AMD_COMGR_*",  "HSA_*",        "ROCR_*",        "ROC_*",
       "GPU_MAX_*", "GPU_FORCE_*", "GPU_SINGLE_*", "GPU_ENABLE_*", "CUDA_DEVICE_*", "CUDA_FORCE_*"},
      name);
}

/// Whether the variable is a known setting of a driver. Drivers keep gaining switches, so an
/// unknown name with a driver's prefix counts too, if its value is a switch's and so is no secret.
inline bool is_driver_variable(const std::string& name, const std::string& value) {
  for (const std::string_view family : known_driver_variables) {
    const std::string_view prefix = family.substr(0, family.find(' '));
    if (!name.starts_with(prefix)) continue;
    const std::vector<std::string_view> rests = split(family.substr(prefix.size()), " ");
    if (passes_filter(std::vector<std::string>(rests.begin(), rests.end()),
                      name.substr(prefix.size())))
      return true;
  }
  return has_driver_prefix(name) &&
         passes_filter({"[0-9]", "[0-9][0-9]", "-1", "[Tt]rue", "[Ff]alse", "TRUE", "FALSE", "on",
                        "off", "ON", "OFF", "yes", "no"},
                       value);
}

/// Removes the variables that release 1.1.0 stored for their prefix alone. Returns whether there
/// were any.
inline bool remove_foreign_variables(Properties& stored) {
  return std::erase_if(stored, [](const auto& variable) {
           return has_driver_prefix(variable.first) &&
                  !is_driver_variable(variable.first, variable.second);
         }) > 0;
}

/// Hides the value of each variable that is named like a credential. A driver's `env` may hold one,
/// which its processes need and the readers of a report must not see.
inline void hide_credentials(Properties& variables) {
  for (auto& [name, value] : variables) {
    std::string capitals = name;
    for (char& letter : capitals)
      letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
    if (passes_filter(
            {"*TOKEN*", "*SECRET*", "*PASSWORD*", "*PASSWD*", "*CREDENTIAL*", "*_KEY", "*APIKEY*"},
            capitals) &&
        !is_driver_variable(name, value))
      value = "(hidden)";
  }
}

}  // namespace clbench
