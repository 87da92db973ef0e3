#pragma once

#include <map>
#include <set>
#include "harness/run/jobs/runner.hpp"
#include "plans/device_pool.hpp"
#include "results/series.hpp"

namespace clbench::jobs {

/// DevicePool in warm workers, which start when they are first asked: Oclgrind, every driver's CPU
/// devices, and such other devices as the user has selected.
class WorkerPool final : public DevicePool {
 public:
  /// `drivers` are not yet listed. With a `simulator_limit` of zero, Oclgrind is left out.
  WorkerPool(RunContext& context, std::vector<drivers::Driver> drivers,
             std::set<DeviceKey> selected, drivers::ChildLimits limits, Seconds simulator_limit);

  const std::vector<PoolDevice>& all() override;
  Observation run(const PoolDevice& witness, Plan plan, CheckLevel checks) override;

  /// Ends the worker that takes plans with no checks. Nothing if it exits cleanly, or there is
  /// none.
  std::optional<Failure> dismiss(const PoolDevice& witness);

  void set_limits(const drivers::ChildLimits& limits, Seconds simulator_limit);

 private:
  void add_device(const drivers::Driver& driver, std::size_t device);
  Runner& runner_of(const PoolDevice& device, CheckLevel checks);

  RunContext& context_;
  std::vector<drivers::Driver> unlisted_;
  std::set<DeviceKey> selected_;
  drivers::ChildLimits limits_;
  Seconds simulator_limit_;
  std::vector<PoolDevice> witnesses_;
  std::map<std::pair<std::size_t, CheckLevel>, Runner> runners_;
};

}  // namespace clbench::jobs
