#pragma once

#include <array>
#include <cstdint>
#include <string>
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
  std::vector<std::string> extensions{"cl_khr_fp64"};
  std::vector<std::string> platform_extensions;
  unsigned compute_units = 1;
  unsigned native_float_width = 1;
  /// Lowered, and the workload asked again, when a built kernel allows less.
  std::size_t max_work_group_size = 256;
  std::array<std::size_t, 3> max_work_item_sizes{256, 256, 256};
  std::uint64_t global_memory = std::uint64_t{1} << 50;
  std::uint64_t max_allocation = std::uint64_t{1} << 50;
  std::uint64_t local_memory = 32768;
  bool images = true;
  bool denormal_floats = true;
  bool simulator = false;  ///< Oclgrind: it checks accesses itself, and is never timed

  bool has(const std::string& extension) const;
};

}  // namespace clbench
