#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <vector>

#include "harness/drivers/driver.hpp"
#include "harness/worker/protocol.hpp"

namespace clbench {

/// A column of the matrix: one device of one driver.
struct Lane {
  const Driver* driver = nullptr;  ///< null if the device is not there
  DeviceFacts facts;
  std::shared_ptr<const Target> target;
  std::string absence;  ///< why it is not there
  std::atomic<bool> dead = false;
};

/// One case on one lane, from its planning to its result.
struct MatrixCell {
  Lane* lane = nullptr;
  DeviceFacts facts;  ///< the lane's, with any lower limit that a kernel has shown
  Result result;
  bool open = false;  ///< it has more rounds to run
  bool timed = false;
  Work work;
  std::size_t steps = 1;
  std::uint64_t device_bytes = 0;
  std::string cache_key;  ///< empty to start from an empty kernel cache every time
  double pass_ns = 0;     ///< the least seen while warming up
  std::vector<std::vector<PassTime>> rounds;
  std::map<std::string, Result> benchmarks;  ///< those that a command reported, by name
};

}  // namespace clbench
