#include "harness/run/jobs/worker_pool.hpp"

#include <algorithm>
#include <utility>
#include "harness/run/drivers/listing.hpp"
#include "harness/run/drivers/simulator.hpp"
#include "plans/build_options.hpp"
#include "plans/device_limits.hpp"

namespace clbench::jobs {
namespace {

/// Keeps the options that choose what source is compiled, since Oclgrind refuses a vendor's own.
/// Its optimiser is off: it hides mistakes, and makes code that Oclgrind gets wrong.
std::string simulator_options(std::string_view options) {
  std::vector<BuildOption> kept = split_options(options);
  std::erase_if(kept, [](const BuildOption& option) {
    return option.name != "-D" && option.name != "-I" && option.name != "-cl-std" &&
           !option.name.starts_with("-U");
  });
  return joined_options(kept) + " -cl-opt-disable";
}

}  // namespace

WorkerPool::WorkerPool(RunContext& context, std::vector<drivers::Driver> drivers,
                       std::set<DeviceKey> selected, drivers::ChildLimits limits,
                       Seconds simulation_time)
    : context_(context),
      unlisted_(std::move(drivers)),
      selected_(std::move(selected)),
      limits_(limits),
      simulation_time_(simulation_time),
      exchange_(context.supervisor.scratch()),
      simulator_problem_(simulation_time > Seconds{} ? drivers::simulator_problem()
                                                     : "--referee-timeout is 0") {}

void WorkerPool::list_drivers() {
  const std::lock_guard lock(listing_);
  if (!unlisted_) return;
  std::vector<drivers::Driver> unlisted = *std::exchange(unlisted_, std::nullopt);
  if (simulator_problem_.empty())
    unlisted.insert(unlisted.begin(), drivers::reference_simulator(exchange_.path()));
  for (const drivers::Driver& driver : drivers::listed_drivers(
           context_.supervisor, std::move(unlisted), {.timeout = Seconds(20)})) {
    for (std::size_t i = 0; i < driver.devices.size(); ++i) {
      const auto& [identity, facts] = driver.devices[i];
      if (driver.build.environment.contains(simulation_folder_variable)) {
        simulator_.emplace(Runner(context_, driver, i, limits_));
      } else if (!facts.simulator &&
                 (facts.type == "cpu" || selected_.contains(key_of(driver.build.name, identity)))) {
        devices_.push_back({driver.build.name, facts, static_cast<int>(i)});
        runners_.emplace_back(Runner(context_, driver, i, limits_));
      }
    }
  }
  if (!simulator_ && simulator_problem_.empty())
    simulator_problem_ = "Oclgrind does not load here; `oclgrind --version` may say why";
}

const std::vector<PoolDevice>& WorkerPool::all() {
  list_drivers();
  return devices_;
}

const std::string& WorkerPool::simulator_problem() {
  list_drivers();
  return simulator_problem_;
}

Observation WorkerPool::observed(Runner& runner, Plan plan) {
  // Each run holds several copies of the buffers.
  std::unique_lock alone(host_memory_, std::defer_lock);
  std::shared_lock beside_others(host_memory_, std::defer_lock);
  device_bytes(plan) > 256 << 20 ? alone.lock() : beside_others.lock();
  for (Buffer& buffer : plan.buffers) buffer.output = true, buffer.reset = false;
  Outcome outcome = runner.observe(std::move(plan));
  return {std::move(outcome.failure), std::move(outcome.observed.buffers),
          std::move(outcome.observed.parameter_types)};
}

Observation WorkerPool::run(const PoolDevice& device, Plan plan) {
  SharedRunner& shared = runner_of(device);
  const std::lock_guard lock(shared.mutex);
  shared.runner.set_limits(limits_);
  return observed(shared.runner, std::move(plan));
}

Simulation WorkerPool::simulate(Plan plan, const SimulationRequest& request) {
  const auto skip = [](const std::string& why) {
    return Simulation{{Failure{.status = Status::skip, .detail = why}}};
  };
  if (!simulator_problem().empty()) return skip(simulator_problem_);
  for (Program& program : plan.programs) {
    if (!program.units.empty()) program.options.clear();
    for (Program* source : sources_of(program))
      source->options = simulator_options(source->options);
  }
  for (Buffer& buffer : plan.buffers) {
    if (buffer.svm_address == 0) buffer.svm_address.reset();
  }
  const std::lock_guard lock(simulator_->mutex);
  const std::filesystem::path report = exchange_.path() / simulation_report_file;
  remove(report);
  write_file(exchange_.path() / simulation_request_file, encoded(request));
  // The request limits the instructions. This limit is for a compiler that hangs.
  drivers::ChildLimits limits = limits_;
  limits.timeout = Seconds(60) + 6 * simulation_time_;
  simulator_->runner.set_limits(limits);
  const bool launches = !plan.steps.empty();
  Simulation simulation{observed(simulator_->runner, std::move(plan))};
  if (simulation.failure || !launches) return simulation;
  if (!exists(report)) return skip("Oclgrind did not load clbench's plugin");
  simulation.report = decoded_simulation_report(read_file(report, UINTMAX_MAX));
  return simulation;
}

WorkerPool::SharedRunner& WorkerPool::runner_of(const PoolDevice& device) {
  return runners_.at(static_cast<std::size_t>(&device - devices_.data()));
}

std::optional<Failure> WorkerPool::stop_worker(const PoolDevice& device) {
  SharedRunner& shared = runner_of(device);
  const std::lock_guard lock(shared.mutex);
  return shared.runner.stop_warm_worker();
}

WorkerPool::SharedRunner* WorkerPool::find_runner(const DeviceKey& device) {
  list_drivers();
  const auto found = std::ranges::find(runners_, device, [](const SharedRunner& shared) {
    return key_of(shared.runner.driver().build.name, shared.runner.device().identity);
  });
  return found == runners_.end() ? nullptr : &*found;
}

bool WorkerPool::has(const DeviceKey& device) { return find_runner(device) != nullptr; }

Outcome WorkerPool::run_warm(const DeviceKey& device, const Task& task) {
  SharedRunner& shared = *find_runner(device);
  const std::lock_guard lock(shared.mutex);
  return shared.runner.run_warm(task);
}

bool WorkerPool::confirm_warm_tasks(const DeviceKey& device) {
  SharedRunner& shared = *find_runner(device);
  const std::lock_guard lock(shared.mutex);
  return shared.runner.confirm_warm_tasks();
}

void WorkerPool::start_from_cache(const DeviceKey& device, std::string key) {
  SharedRunner& shared = *find_runner(device);
  const std::lock_guard lock(shared.mutex);
  shared.runner.start_from_cache(std::move(key));
}

}  // namespace clbench::jobs
