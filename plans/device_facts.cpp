#include "plans/device_facts.hpp"

#include <algorithm>

namespace clbench {

bool DeviceFacts::has(const std::string& extension) const {
  return std::ranges::find(extensions, extension) != extensions.end();
}

bool DeviceFacts::has_feature(std::string_view feature) const {
  const std::string prefix = "__opencl_c_";
  if (feature.starts_with(prefix)) feature.remove_prefix(prefix.size());
  // Devices older than OpenCL 3 list no features, but may have these.
  if (feature == "int64") return int64;
  if (feature == "fp64") return has("cl_khr_fp64");
  if (feature == "images") return images;
  return std::ranges::count(c_features, prefix + std::string(feature)) != 0;
}

bool DeviceFacts::has_c_version(int version) const {
  return version <= c_version || std::ranges::count(c_versions, version) != 0;
}

}  // namespace clbench
