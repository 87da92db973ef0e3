#include "harness/run/jobs/worker_pool.hpp"

#include <algorithm>
#include "harness/run/drivers/listing.hpp"
#include "harness/run/drivers/simulator.hpp"
#include "plans/build_options.hpp"

namespace clbench::jobs {
WorkerPool::WorkerPool(RunContext& context, std::vector<drivers::Driver> drivers,
                       std::set<DeviceKey> selected, drivers::ChildLimits limits,
                       Seconds simulator_limit)
    : context_(context),
      unlisted_(std::move(drivers)),
      selected_(std::move(selected)),
      limits_(limits),
      simulator_limit_(simulator_limit) {
  if (auto simulator = drivers::installed_simulator())
    unlisted_.insert(unlisted_.begin(), std::move(*simulator));
}

void WorkerPool::add_device(const drivers::Driver& driver, std::size_t device) {
  const std::size_t index = witnesses_.size();
  const DeviceFacts& facts =
      witnesses_
          .emplace_back(
              PoolDevice{driver.build.name, driver.devices[device].facts, static_cast<int>(device)})
          .facts;
  for (const CheckLevel checks : {CheckLevel::none, CheckLevel::accesses, CheckLevel::arithmetic,
                                  CheckLevel::uninitialised, CheckLevel::same_writes}) {
    runners_.emplace(
        std::pair(index, checks),
        Runner(context_, facts.simulator ? drivers::with_checks(driver, checks) : driver, device,
               limits_));
  }
}

const std::vector<PoolDevice>& WorkerPool::all() {
  if (unlisted_.empty()) return witnesses_;
  bool wants_simulator = simulator_limit_ > Seconds{};
  for (const drivers::Driver& driver : drivers::listed_drivers(
           context_.supervisor, std::exchange(unlisted_, {}), {.timeout = Seconds(20)})) {
    for (std::size_t i = 0; i < driver.devices.size(); ++i) {
      const auto& [identity, facts] = driver.devices[i];
      if (facts.simulator
              ? std::exchange(wants_simulator, false)
              : facts.type == "cpu" || selected_.contains(key_of(driver.build.name, identity)))
        add_device(driver, i);
    }
  }
  return witnesses_;
}

Observation WorkerPool::run(const PoolDevice& witness, Plan plan, CheckLevel checks) {
  for (Buffer& buffer : plan.buffers) buffer.output = true, buffer.reset = false;
  for (Program& program : plan.programs) {
    if (checks > CheckLevel::none) add_options(program, "-cl-kernel-arg-info");
    if (checks > CheckLevel::accesses) add_options(program, "-cl-opt-disable");
  }
  Runner& runner = runner_of(witness, checks);
  drivers::ChildLimits limits = limits_;
  if (witness.facts.simulator) limits.timeout = simulator_limit_;
  runner.set_limits(limits);
  Outcome outcome = runner.observe(std::move(plan));
  return {std::move(outcome.failure), std::move(outcome.observed.buffers),
          std::move(outcome.observed.parameter_types)};
}

Runner& WorkerPool::runner_of(const PoolDevice& witness, CheckLevel checks) {
  return runners_.at({static_cast<std::size_t>(&witness - witnesses_.data()), checks});
}

std::optional<Failure> WorkerPool::dismiss(const PoolDevice& witness) {
  return runner_of(witness, CheckLevel::none).stop_warm_worker();
}

void WorkerPool::set_limits(const drivers::ChildLimits& limits, Seconds simulator_limit) {
  limits_ = limits;
  simulator_limit_ = simulator_limit;
}

}  // namespace clbench::jobs
