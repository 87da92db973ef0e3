#include "harness/run/worker/device_query.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdio>

#include "support/text.hpp"

namespace clbench::worker {
namespace {

std::vector<cl::Platform> all_platforms(opencl::Session& session) {
  std::vector<cl::Platform> platforms;
  session.announce("clGetPlatformIDs");
  const cl_int code = cl::Platform::get(&platforms);
  if (code != CL_PLATFORM_NOT_FOUND_KHR) session.require(code);
  return platforms;
}

std::vector<cl::Device> all_devices(opencl::Session& session,
                                    const std::vector<cl::Platform>& platforms) {
  std::vector<cl::Device> devices;
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> own;
    session.announce("clGetDeviceIDs");
    const cl_int code = platform.getDevices(CL_DEVICE_TYPE_ALL, &own);
    if (code != CL_DEVICE_NOT_FOUND) session.require(code);
    devices.insert(devices.end(), own.begin(), own.end());
  }
  return devices;
}

/// Some drivers pad their strings with spaces, or count several final zeros.
std::string tidy(const std::string& text) { return std::string(trimmed(text.c_str())); }

/// 12 for "OpenCL 1.2 ..." and "OpenCL C 1.2 ...".
int version_in(const std::string& text) {
  int major = 1;
  int minor = 0;
  std::sscanf(text.c_str(), "%*[^0-9]%1d.%1d", &major, &minor);
  return major * 10 + minor;
}

std::vector<std::string> words_of(const std::string& text) {
  const std::string line = tidy(text);
  const auto words = split(line, " \t\n");
  return {words.begin(), words.end()};
}

std::string type_name(cl_device_type type) {
  if ((type & CL_DEVICE_TYPE_CPU) != 0) return "cpu";  // Oclgrind claims every type
  if ((type & CL_DEVICE_TYPE_GPU) != 0) return "gpu";
  return (type & CL_DEVICE_TYPE_ACCELERATOR) != 0 ? "accelerator" : "other";
}

/// cl_name_version. This file is built against OpenCL 1.2, so that any loader will do.
struct NamedVersion {
  cl_uint version;
  char name[64];
};

template <class T>
std::vector<T> listed(const cl::Device& device, cl_device_info query) {
  std::size_t bytes = 0;
  if (clGetDeviceInfo(device(), query, 0, nullptr, &bytes) != CL_SUCCESS) return {};
  std::vector<T> list(bytes / sizeof(T));
  if (clGetDeviceInfo(device(), query, list.size() * sizeof(T), list.data(), nullptr) != CL_SUCCESS)
    return {};
  return list;
}

void add_optional_features(const cl::Device& device, DeviceFacts& facts) {
  constexpr cl_device_info non_uniform_work_group_support = 0x1065;
  constexpr cl_device_info opencl_c_all_versions = 0x1066;
  constexpr cl_device_info opencl_c_features = 0x106F;
  facts.uneven_groups = facts.opencl_version >= 20;
  if (facts.opencl_version >= 30) {
    facts.uneven_groups =
        listed<cl_bool>(device, non_uniform_work_group_support) != std::vector<cl_bool>{CL_FALSE};
    for (const NamedVersion& one : listed<NamedVersion>(device, opencl_c_all_versions)) {
      facts.c_versions.push_back(
          static_cast<int>(10 * (one.version >> 22) + ((one.version >> 12) & 0x3ff)));
    }
    for (const NamedVersion& one : listed<NamedVersion>(device, opencl_c_features)) {
      facts.c_features.push_back(tidy({one.name, sizeof one.name}));
    }
  }
  constexpr cl_device_info svm_capabilities = 0x1053;
  constexpr cl_device_info il_version = 0x105B;
  const auto svm = listed<cl_bitfield>(device, svm_capabilities);
  facts.svm = facts.opencl_version >= 20 && !svm.empty() && (svm.front() & 1) != 0;
  const auto languages = listed<char>(device, il_version);
  facts.spirv_version = 0;
  for (const std::string& language : words_of({languages.begin(), languages.end()})) {
    if (language.starts_with("SPIR-V_") && facts.opencl_version >= 21)
      facts.spirv_version = std::max(facts.spirv_version, version_in(language));
  }
  const auto size = [&](cl_device_info query) {
    const auto list = listed<std::size_t>(device, query);
    return list.empty() ? 0 : list.front();
  };
  facts.max_image3d_size = {size(CL_DEVICE_IMAGE3D_MAX_WIDTH), size(CL_DEVICE_IMAGE3D_MAX_HEIGHT),
                            size(CL_DEVICE_IMAGE3D_MAX_DEPTH)};
  facts.max_image_layers = size(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE);
  facts.max_image_buffer = size(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE);
  facts.linker =
      listed<cl_bool>(device, CL_DEVICE_LINKER_AVAILABLE) == std::vector<cl_bool>{CL_TRUE};
  facts.int64 = facts.profile != "EMBEDDED_PROFILE" || facts.has("cles_khr_int64");
}

DeviceFacts facts_of(const cl::Device& device) {
  const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
  auto item_sizes = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  item_sizes.resize(3, 1);
  const std::string platform_name = tidy(platform.getInfo<CL_PLATFORM_NAME>());
  DeviceFacts facts{
      .name = tidy(device.getInfo<CL_DEVICE_NAME>()),
      .type = type_name(device.getInfo<CL_DEVICE_TYPE>()),
      .platform = platform_name,
      .profile = tidy(device.getInfo<CL_DEVICE_PROFILE>()),
      .opencl_version = version_in(device.getInfo<CL_DEVICE_VERSION>()),
      .c_version = version_in(device.getInfo<CL_DEVICE_OPENCL_C_VERSION>()),
      .extensions = words_of(device.getInfo<CL_DEVICE_EXTENSIONS>()),
      .platform_extensions = words_of(platform.getInfo<CL_PLATFORM_EXTENSIONS>()),
      .compute_units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(),
      .address_bits = device.getInfo<CL_DEVICE_ADDRESS_BITS>(),
      .native_float_width = device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>(),
      .max_work_group_size = device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
      .max_work_item_sizes = {item_sizes[0], item_sizes[1], item_sizes[2]},
      .global_memory = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
      .max_allocation = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
      .local_memory = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(),
      .max_constant_buffer = device.getInfo<CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE>(),
      .base_alignment = device.getInfo<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / 8,
      .max_image_size = {device.getInfo<CL_DEVICE_IMAGE2D_MAX_WIDTH>(),
                         device.getInfo<CL_DEVICE_IMAGE2D_MAX_HEIGHT>()},
      .compiler = device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() != CL_FALSE,
      .images = device.getInfo<CL_DEVICE_IMAGE_SUPPORT>() != CL_FALSE,
      .denormal_floats = (device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_DENORM) != 0,
      .simulator = platform_name == "Oclgrind"};
  add_optional_features(device, facts);
  return facts;
}

Properties limits_of(const cl::Device& device, const DeviceFacts& facts) {
  const auto yes_or_no = [](bool value) { return value ? "yes" : "no"; };
  return {{"opencl", tidy(device.getInfo<CL_DEVICE_VERSION>())},
          {"opencl_c", tidy(device.getInfo<CL_DEVICE_OPENCL_C_VERSION>())},
          {"compute_units", std::to_string(facts.compute_units)},
          {"clock_mhz", std::to_string(device.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>())},
          {"max_work_group_size", std::to_string(facts.max_work_group_size)},
          {"global_memory_mb", std::to_string(facts.global_memory >> 20)},
          {"max_allocation_mb", std::to_string(facts.max_allocation >> 20)},
          {"local_memory_kb", std::to_string(facts.local_memory >> 10)},
          {"fp64", yes_or_no(facts.has("cl_khr_fp64"))},
          {"fp16", yes_or_no(facts.has("cl_khr_fp16"))},
          {"images", yes_or_no(facts.images)}};
}

}  // namespace

protocol::Listing list_devices(opencl::Session& session, const std::string& library) {
  session.enter(Phase::start);
  // The loader passes over a library that does not load, and never says why.
  session.announce("dlopen");
  void* handle = dlopen(library.c_str(), RTLD_LAZY);
  if (handle == nullptr) return {.load_error = dlerror()};

  protocol::Listing listing;
  if (Dl_info entry; dladdr(dlsym(handle, "clGetExtensionFunctionAddress"), &entry) != 0)
    listing.library_file = entry.dli_fname;
  const auto platforms = all_platforms(session);
  if (platforms.empty()) return listing;
  session.announce("clGetPlatformInfo");
  listing.platform = tidy(platforms.front().getInfo<CL_PLATFORM_NAME>());
  listing.platform_version = tidy(platforms.front().getInfo<CL_PLATFORM_VERSION>());
  for (const cl::Device& device : all_devices(session, platforms)) {
    session.announce("clGetDeviceInfo");
    if (listing.devices.empty()) listing.driver_version = tidy(device.getInfo<CL_DRIVER_VERSION>());
    listing.limits.push_back(limits_of(device, listing.devices.emplace_back(facts_of(device))));
  }
  return listing;
}

cl::Device device_at(opencl::Session& session, int index) {
  const auto platforms = all_platforms(session);
  if (platforms.empty()) session.require(CL_PLATFORM_NOT_FOUND_KHR);
  const auto devices = all_devices(session, platforms);
  if (static_cast<std::size_t>(index) >= devices.size()) session.require(CL_DEVICE_NOT_FOUND);
  return devices[static_cast<std::size_t>(index)];
}

}  // namespace clbench::worker
