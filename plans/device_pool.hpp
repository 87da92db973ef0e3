#pragma once

#include <optional>
#include <string>
#include <vector>
#include "plans/device_facts.hpp"
#include "plans/plan.hpp"

namespace clbench {

/// The call of a failure that Oclgrind has found in a kernel.
inline constexpr const char* simulator_call = "Oclgrind";

/// A device that can be asked what a plan computes.
struct PoolDevice {
  std::string name;  ///< its driver's
  DeviceFacts facts;
  int index = 0;  ///< among its driver's devices
};

/// What the simulator looks for. Each level includes those before it.
enum class CheckLevel {
  none,           ///< for a real driver: it is given the plan exactly as it is
  accesses,       ///< bad accesses, races and divergent barriers
  arithmetic,     ///< overflow, division by zero, and pointers that leave a struct's member; unset
                  ///< memory holds junk
  uninitialised,  ///< the use of values that were never set
  same_writes,    ///< races in which every work-item writes the same value
};

/// What came of one run.
struct Observation {
  std::optional<Failure> failure;  ///< a `skip` is one
  std::vector<Snapshot> buffers;   ///< all of them, afterwards
  std::vector<std::string>
      parameter_types;  ///< of the first launch's kernel, as far as the driver says

  /// Whether the simulator found the kernel at fault.
  bool found_undefined_behaviour() const {
    return failure && failure->activity.call == simulator_call;
  }
};

/// The devices by whose word a plan with no oracle gets one.
class DevicePool {
 public:
  DevicePool() = default;
  DevicePool(const DevicePool&) = delete;
  DevicePool& operator=(const DevicePool&) = delete;
  virtual ~DevicePool() = default;

  /// At most one is a simulator.
  virtual const std::vector<PoolDevice>& all() = 0;

  /// Runs the plan once, and does not judge it. Different witnesses may be asked at once.
  virtual Observation run(const PoolDevice& witness, Plan plan, CheckLevel checks) = 0;
};

}  // namespace clbench
