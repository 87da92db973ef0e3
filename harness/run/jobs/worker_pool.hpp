#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <set>
#include <shared_mutex>
#include <string>
#include <utility>
#include <vector>
#include "harness/run/jobs/runner.hpp"
#include "plans/device_pool.hpp"
#include "results/series.hpp"
#include "support/file.hpp"

namespace clbench::jobs {

/// A DevicePool of warm workers, which start when they are first needed: Oclgrind, every driver's
/// CPU devices, and such other devices as the user has selected. Threads may share it, and each
/// worker then takes their plans one at a time.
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

  bool has(const DeviceKey& device);

  // These do what a Runner's methods of the same names do, for a device that the pool has.
  Outcome run_warm(const DeviceKey& device, const Task& task);
  bool confirm_warm_tasks(const DeviceKey& device);
  void start_from_cache(const DeviceKey& device, std::string key);

  void set_limits(const drivers::ChildLimits& limits) { limits_ = limits; }

 private:
  struct SharedRunner {
    explicit SharedRunner(Runner own) : runner(std::move(own)) {}

    Runner runner;
    std::mutex mutex;
  };

  void list_drivers();
  SharedRunner& runner_of(const PoolDevice& device);
  SharedRunner* find_runner(const DeviceKey& device);
  Observation observed(Runner& runner, Plan plan);

  RunContext& context_;
  std::optional<std::vector<drivers::Driver>> unlisted_;
  std::set<DeviceKey> selected_;
  drivers::ChildLimits limits_;
  Seconds simulation_time_;
  TemporaryFolder exchange_;  ///< holds the plugin's request and its report
  std::vector<PoolDevice> devices_;
  std::deque<SharedRunner> runners_;  ///< for each of those
  std::optional<SharedRunner> simulator_;
  std::mutex listing_;
  std::shared_mutex host_memory_;  ///< A large plan runs with no other beside it.
  std::string simulator_problem_;
};

}  // namespace clbench::jobs
