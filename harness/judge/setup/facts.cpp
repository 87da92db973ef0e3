#include "harness/judge/setup/facts.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clbench::setup {

std::vector<ListedDevice> LoadTest::devices() const {
  std::vector<ListedDevice> all;
  for (const ListedPlatform& platform : platforms)
    all.insert(all.end(), platform.devices.begin(), platform.devices.end());
  return all;
}

bool LoadTest::works() const { return failure().empty(); }

bool LoadTest::offers(const std::string& platform, const std::string& version) const {
  return std::ranges::any_of(platforms, [&](const ListedPlatform& one) {
    return one.name == platform && one.version == version;
  });
}

bool LoadTest::offers_a_platform_of(const LoadTest& other) const {
  return std::ranges::any_of(
      other.platforms, [&](const ListedPlatform& one) { return offers(one.name, one.version); });
}

std::string LoadTest::failure() const {
  if (!death.empty()) return death;
  if (!load_error.empty()) return "does not load";
  if (platforms.empty()) return "offers no platform";
  const std::vector<ListedDevice> all = devices();
  for (const ListedDevice& device : all) {
    if (!device.kernel_error.empty())
      return fmt::format("cannot run a kernel on {} ({})", device.name, device.kernel_error);
  }
  return all.empty() ? "offers no device" : "";
}

std::string Gpu::title() const {
  return fmt::format("{} GPU at {} (PCI id {}:{})", known.name, address, known.vendor.substr(2),
                     device_id);
}

std::vector<std::string> Facts::libraries_with_devices() const {
  std::vector<std::string> libraries;
  for (const InstalledDriver& driver : drivers) {
    if (driver.registered && !driver.alone.devices().empty()) libraries.push_back(driver.library);
  }
  return libraries;
}

std::vector<std::string> Facts::idle_platforms() const {
  std::vector<std::string> names;
  for (const ListedPlatform& platform : loader.test.platforms) {
    if (platform.devices.empty()) names.push_back(platform.name);
  }
  return names;
}

bool Facts::offers_gpu_of(const std::string& vendor) const {
  return std::ranges::any_of(loader.test.devices(), [&](const ListedDevice& device) {
    return device.type == "gpu" && device.vendor == vendor;
  });
}

}  // namespace clbench::setup
