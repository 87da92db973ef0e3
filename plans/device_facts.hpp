#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clbench {

/// What a workload may know of a device. The defaults describe one that lacks nothing.
struct DeviceFacts {
  std::string name;
  std::string type = "cpu";  ///< "cpu", "gpu", "accelerator" or "other"
  std::string platform;
  std::string profile = "FULL_PROFILE";
  // Versions are major * 10 + minor.
  int opencl_version = 12;
  int c_version = 12;
  std::vector<int> c_versions;  ///< all that an OpenCL 3 device lists; `c_version` may be lower
  std::vector<std::string> c_features;  ///< as in "__opencl_c_subgroups"
  std::vector<std::string> extensions{"cl_khr_fp64"};
  std::vector<std::string> platform_extensions;
  unsigned compute_units = 1;
  unsigned address_bits = 64;
  unsigned native_float_width = 1;
  /// Lowered, and the workload asked again, when a built kernel allows less.
  std::size_t max_work_group_size = 256;
  std::array<std::size_t, 3> max_work_item_sizes{256, 256, 256};
  std::uint64_t global_memory = std::uint64_t{1} << 50;
  std::uint64_t max_allocation = std::uint64_t{1} << 50;
  std::uint64_t local_memory = 32768;
  std::uint64_t max_constant_buffer = 65536;
  std::size_t base_alignment = 128;  ///< of a sub-buffer, in bytes
  std::array<std::size_t, 2> max_image_size{8192, 8192};
  std::array<std::size_t, 3> max_image3d_size{2048, 2048, 2048};
  std::size_t max_image_layers = 2048;
  std::size_t max_image_buffer = 65536;  ///< in pixels
  int spirv_version = 10;                ///< the newest that it takes; 0 for none
  bool svm = true;                       ///< coarse-grained
  bool linker = true;
  bool compiler = true;
  bool int64 = true;
  bool uneven_groups = true;
  bool images = true;
  bool denormal_floats = true;
  bool simulator = false;  ///< Oclgrind: it checks accesses itself, and is never timed

  std::string driver;  ///< the name that the settings give its driver

  bool has(const std::string& extension) const;
  /// An optional feature of OpenCL C, with or without "__opencl_c_" before its name.
  bool has_feature(std::string_view feature) const;
  /// Where Apple's OpenCL keeps compiled kernels is not documented.
  bool can_start_cold() const { return platform != "Apple"; }
  bool has_c_version(int version) const;
};

}  // namespace clbench
