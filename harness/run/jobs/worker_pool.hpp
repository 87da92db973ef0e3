#pragma once

#include <deque>
#include <optional>
#include <set>
#include <vector>
#include "harness/run/jobs/runner.hpp"
#include "plans/device_pool.hpp"
#include "results/series.hpp"
#include "support/file.hpp"

namespace clbench::jobs {

/// A DevicePool of warm workers, which start when they are first needed: Oclgrind, every driver's
/// CPU devices, and such other devices as the user has selected.
class WorkerPool final : public DevicePool {
 public:
  /// `drivers` are not yet listed. With a `simulation_time` of zero, Oclgrind is left out.
  WorkerPool(RunContext& context, std::vector<drivers::Driver> drivers,
             std::set<DeviceKey> selected, drivers::ChildLimits limits, Seconds simulation_time);

  const std::vector<PoolDevice>& all() override;
  Observation run(const PoolDevice& device, Plan plan) override;
  Simulation simulate(Plan plan, const SimulationRequest& request) override;
  Seconds simulation_time() const override { return simulation_time_; }

  /// Returns why nothing can be simulated, or an empty string.
  const std::string& simulator_problem();

  /// Ends the device's worker. Returns nothing if it exits cleanly, or if there is none.
  std::optional<Failure> stop_worker(const PoolDevice& device);

  void set_limits(const drivers::ChildLimits& limits) { limits_ = limits; }

 private:
  void list_drivers();
  Runner& runner_of(const PoolDevice& device);

  RunContext& context_;
  std::optional<std::vector<drivers::Driver>> unlisted_;
  std::set<DeviceKey> selected_;
  drivers::ChildLimits limits_;
  Seconds simulation_time_;
  TemporaryFolder exchange_;  ///< holds the plugin's request and its report
  std::vector<PoolDevice> devices_;
  std::deque<Runner> runners_;  ///< for each of those
  std::optional<Runner> simulator_;
  std::string simulator_problem_;
};

}  // namespace clbench::jobs
