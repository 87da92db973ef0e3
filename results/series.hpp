#pragma once

#include <optional>
#include <set>
#include <string>
#include <tuple>

#include "results/result.hpp"
#include "results/run.hpp"

namespace clbench {

/// What makes a device the same one from run to run. Its name, its hardware and its driver's build
/// may all change.
struct DeviceKey {
  std::string driver;
  int index = 0;
  std::string type;

  bool operator==(const DeviceKey&) const = default;
  bool operator<(const DeviceKey& other) const {
    return std::tie(driver, index, type) < std::tie(other.driver, other.index, other.type);
  }
};

inline DeviceKey key_of(const std::string& driver, const Device& device) {
  return {driver, device.index, device.type};
}
inline DeviceKey key_of(const Target& target) { return key_of(target.driver.name, target.device); }
inline DeviceKey key_of(const Request& request) { return key_of(request.driver, request.device); }

/// The device of the driver `baseline` that `device` is timed beside: the one of its type with its
/// index, or else the first of its type.
inline std::optional<DeviceKey> baseline_device(const std::set<DeviceKey>& devices,
                                                const std::string& baseline,
                                                const DeviceKey& device) {
  if (DeviceKey same{baseline, device.index, device.type}; devices.contains(same)) return same;
  for (const DeviceKey& other : devices) {
    if (other.driver == baseline && other.type == device.type) return other;
  }
  return std::nullopt;
}

/// One cell of the matrix, followed from run to run. A run holds at most one result of a series.
struct Series {
  std::string case_id;
  DeviceKey device;

  bool operator==(const Series&) const = default;
  bool operator<(const Series& other) const {
    return case_id != other.case_id ? case_id < other.case_id : device < other.device;
  }
};

inline Series series_of(const Result& result) { return {result.case_id, key_of(*result.target)}; }

}  // namespace clbench
