// A layer of the OpenCL loader, which `bench record` names in OPENCL_LAYERS.

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "harness/capture/calls/stage.hpp"
#include "harness/capture/layer/process.hpp"
#include "support/text.hpp"

namespace clbench::layer {
namespace {

struct Layer {
  cl_icd_dispatch below{};
  cl_icd_dispatch hooked{};
  Process* process = nullptr;
};

Layer& the_layer() {
  static Layer layer;
  return layer;
}

/// ocl-icd cuts OPENCL_LAYERS at its colons in the live environment, so that the program's children
/// would inherit only the first layer. Ours is the last, so the loader has read them all by now.
void restore_list_of_layers() {
  const char* whole = std::getenv(recording::layers_variable);
  const char* cut = std::getenv("OPENCL_LAYERS");
  if (whole != nullptr && cut != nullptr && std::string(whole).starts_with(std::string(cut) + ':'))
    setenv("OPENCL_LAYERS", whole, 1);
}

/// The trace may take half of --max-size, or all of it if there are no snapshots.
void hook_calls([[maybe_unused]] Layer& layer, [[maybe_unused]] const char* folder) {
#ifndef __APPLE__
  const recording::Spool& spool = layer.process->spool;
  const recording::Choices& choices = spool.choices();
  calls::record_calls(layer.hooked, layer.below,
                      {folder, choices.calls_only ? choices.bytes : choices.bytes / 2,
                       [&spool](std::uint64_t step, std::uint64_t size) {
                         return spool.has_disk_room(size) &&
                                spool.reserve(step, spool.tallies().kernels[0]);
                       }},
                      choices.watches_host);
#endif
}

cl_int start_layer(cl_uint entries, const cl_icd_dispatch& target) {
  Layer& layer = the_layer();
  const char* folder = std::getenv(recording::spool_variable);
  // A second loader in this process would lead elsewhere, and goes unrecorded.
  if (folder == nullptr || layer.process != nullptr) return CL_INVALID_OPERATION;
  quietly(restore_list_of_layers);
  quietly([&] { layer.process = new Process(folder); });
  if (layer.process == nullptr) return CL_OUT_OF_RESOURCES;
  std::memcpy(&layer.below, &target, std::min(sizeof target, entries * sizeof(void*)));
  layer.hooked = layer.below;
  for (auto* hook : {hook_builds, hook_kernels, hook_waiting, hook_launches, hook_failed_calls})
    hook(layer.hooked);
  quietly([&] { hook_calls(layer, folder); });
  layer.process->spool.tallies().layer_loaded = true;
  return CL_SUCCESS;
}

}  // namespace

const cl_icd_dispatch& below() { return the_layer().below; }

Process& process() { return *the_layer().process; }

recording::RecordedDevice described(cl_device_id device) {
  const auto of_device = [&](cl_device_info query) {
    return std::string(trimmed(asked_text(below().clGetDeviceInfo, device, query)));
  };
  const auto of_platform = [platform =
                                asked<cl_platform_id>(below().clGetDeviceInfo, device,
                                                      CL_DEVICE_PLATFORM)](cl_platform_info query) {
    return std::string(trimmed(asked_text(below().clGetPlatformInfo, platform, query)));
  };
  return {of_platform(CL_PLATFORM_NAME), of_platform(CL_PLATFORM_VERSION),
          of_device(CL_DRIVER_VERSION), of_device(CL_DEVICE_NAME),
          of_device(CL_DEVICE_EXTENSIONS).find("cl_khr_fp64") != std::string::npos};
}

}  // namespace clbench::layer

extern "C" [[gnu::visibility("default")]] cl_int clGetLayerInfo(cl_layer_info param_name,
                                                                size_t param_value_size,
                                                                void* param_value,
                                                                size_t* param_value_size_ret) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (param_name != CL_LAYER_API_VERSION ||
      (param_value != nullptr && param_value_size < sizeof version))
    return CL_INVALID_VALUE;
  if (param_value != nullptr) std::memcpy(param_value, &version, sizeof version);
  if (param_value_size_ret != nullptr) *param_value_size_ret = sizeof version;
  return CL_SUCCESS;
}

extern "C" [[gnu::visibility("default")]] cl_int clInitLayer(
    cl_uint num_entries, const cl_icd_dispatch* target_dispatch, cl_uint* num_entries_ret,
    const cl_icd_dispatch** layer_dispatch_ret) {
  *num_entries_ret = std::min<cl_uint>(num_entries, sizeof(cl_icd_dispatch) / sizeof(void*));
  *layer_dispatch_ret = &clbench::layer::the_layer().hooked;
  return clbench::layer::start_layer(num_entries, *target_dispatch);
}
