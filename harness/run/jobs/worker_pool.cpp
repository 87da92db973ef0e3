#include "harness/run/jobs/worker_pool.hpp"

#include <algorithm>
#include "harness/run/drivers/listing.hpp"
#include "harness/run/drivers/simulator.hpp"
#include "plans/build_options.hpp"

namespace clbench::jobs {
namespace {

/// A worker does not send back the chunks that it was sent.
void fill_in_frames(std::vector<Snapshot>& buffers, const Plan& plan) {
  std::map<std::string, std::shared_ptr<const std::string>> frames;
  for (const Buffer& buffer : plan.buffers) {
    const auto* snapshot = std::get_if<Snapshot>(&buffer.contents);
    for (const Chunk& chunk : snapshot == nullptr ? std::vector<Chunk>{} : snapshot->chunks)
      frames[chunk.digest] = chunk.frame;
  }
  for (Snapshot& snapshot : buffers) {
    for (Chunk& chunk : snapshot.chunks)
      chunk.frame = frames.try_emplace(chunk.digest, chunk.frame).first->second;
  }
}

}  // namespace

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

void WorkerPool::seat(const drivers::Driver& driver, std::size_t device) {
  const std::size_t index = witnesses_.size();
  const DeviceFacts& facts =
      witnesses_
          .emplace_back(
              PoolDevice{driver.build.name, driver.devices[device].facts, static_cast<int>(device)})
          .facts;
  for (const CheckLevel checks : {CheckLevel::none, CheckLevel::accesses, CheckLevel::arithmetic,
                                  CheckLevel::uninitialised, CheckLevel::same_writes}) {
    seats_.emplace(std::pair(index, checks),
                   Seat{facts.simulator ? drivers::with_checks(driver, checks) : driver, device,
                        WarmWorker(context_)});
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
        seat(driver, i);
    }
  }
  return witnesses_;
}

Observation WorkerPool::run(const PoolDevice& witness, Plan plan, CheckLevel checks) {
  plan.timed = false;
  plan.oracle = {};
  for (Buffer& buffer : plan.buffers) buffer.output = true, buffer.reset = false;
  for (Program& program : plan.programs) {
    if (checks > CheckLevel::none) add_options(program, "-cl-kernel-arg-info");
    if (checks > CheckLevel::accesses) add_options(program, "-cl-opt-disable");
  }
  auto planned = job_for([&](const DeviceFacts&) { return std::move(plan); }, witness.facts);
  if (const auto* skip = std::get_if<Skip>(&planned))
    return {Failure{.status = Status::skip, .detail = skip->reason}};
  const auto job = std::make_shared<const Job>(std::get<Job>(std::move(planned)));
  if (limits_.memory != 0 && job->host_bytes > limits_.memory / 2)
    return {Failure{.status = Status::skip, .detail = "needs more of the host's memory"}};

  Seat& seat = seat_of(witness, checks);
  Task task{.job = job,
            .driver = &seat.driver,
            .device = &seat.driver.devices[seat.device],
            .limits = limits_,
            .observe = true};
  if (witness.facts.simulator) task.limits.timeout = simulator_limit_;
  Outcome outcome = seat.worker.run(task);
  fill_in_frames(outcome.observed.buffers, std::get<Plan>(job->payload));
  return {std::move(outcome.failure), std::move(outcome.observed.buffers),
          std::move(outcome.observed.parameter_types)};
}

WorkerPool::Seat& WorkerPool::seat_of(const PoolDevice& witness, CheckLevel checks) {
  return seats_.at({static_cast<std::size_t>(&witness - witnesses_.data()), checks});
}

std::optional<Failure> WorkerPool::dismiss(const PoolDevice& witness) {
  return seat_of(witness, CheckLevel::none).worker.finish();
}

void WorkerPool::set_limits(const drivers::ChildLimits& limits, Seconds simulator_limit) {
  limits_ = limits;
  simulator_limit_ = simulator_limit;
}

}  // namespace clbench::jobs
