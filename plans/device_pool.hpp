#pragma once

#include <optional>
#include <string>
#include <vector>
#include "plans/device_facts.hpp"
#include "plans/plan.hpp"
#include "plans/simulation.hpp"
#include "support/stopwatch.hpp"

namespace clbench {

/// The call of a failure that Oclgrind, run as an ordinary driver, has found in a kernel.
inline constexpr const char* simulator_call = "Oclgrind";

/// A device that can be asked what a plan computes.
struct PoolDevice {
  std::string name;  ///< its driver's
  DeviceFacts facts;
  int index = 0;  ///< among its driver's devices
};

/// What came of one run of a plan.
struct Observation {
  std::optional<Failure> failure;  ///< A `skip` counts as a failure here.
  std::vector<Snapshot> buffers;   ///< all of them, after the run
  std::vector<std::string>
      parameter_types;  ///< of the first launch's kernel, as far as the driver says
};

/// A run on Oclgrind, with its plugin's report of the last launch.
struct Simulation : Observation {
  SimulationReport report;
};

/// The devices and the simulator from which the reference gathers its evidence.
class DevicePool {
 public:
  DevicePool() = default;
  DevicePool(const DevicePool&) = delete;
  DevicePool& operator=(const DevicePool&) = delete;
  virtual ~DevicePool() = default;

  /// Returns the real devices. The simulator is not among them.
  virtual const std::vector<PoolDevice>& all() = 0;

  /// Runs the plan once, and does not judge it. Different devices may be asked at the same time.
  virtual Observation run(const PoolDevice& device, Plan plan) = 0;

  /// Runs the plan on Oclgrind. The result is a `skip` if Oclgrind or its plugin is missing.
  virtual Simulation simulate(Plan plan, const SimulationRequest& request) = 0;

  /// Returns about how long one simulation may take.
  virtual Seconds simulation_time() const = 0;
};

}  // namespace clbench
