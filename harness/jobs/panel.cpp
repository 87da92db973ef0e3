#include "harness/jobs/panel.hpp"

#include <algorithm>
#include "harness/drivers/listing.hpp"
#include "harness/drivers/simulator.hpp"

namespace clbench::jobs {
namespace {

void add_option(Program& program, const char* option) {
  if (program.units.empty()) program.options += option;
  for (Program& unit : program.units) add_option(unit, option);
}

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

Panel::Panel(RunContext& context, std::vector<drivers::Driver> drivers,
             std::set<DeviceKey> selected, drivers::ChildLimits limits, Seconds simulator_limit)
    : context_(context),
      unlisted_(std::move(drivers)),
      selected_(std::move(selected)),
      limits_(limits),
      simulator_limit_(simulator_limit) {
  if (auto simulator = drivers::installed_simulator())
    unlisted_.insert(unlisted_.begin(), std::move(*simulator));
}

void Panel::seat(const drivers::Driver& driver, std::size_t device) {
  const std::size_t index = witnesses_.size();
  const DeviceFacts& facts =
      witnesses_
          .emplace_back(
              Witness{driver.build.name, driver.devices[device].facts, static_cast<int>(device)})
          .facts;
  for (const Scrutiny scrutiny : {Scrutiny::none, Scrutiny::accesses, Scrutiny::arithmetic,
                                  Scrutiny::uninitialised, Scrutiny::same_writes}) {
    seats_.emplace(std::pair(index, scrutiny),
                   Seat{facts.simulator ? drivers::with_scrutiny(driver, scrutiny) : driver, device,
                        WarmWorker(context_)});
  }
}

const std::vector<Witness>& Panel::all() {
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

Testimony Panel::ask(const Witness& witness, Plan plan, Scrutiny scrutiny) {
  plan.timed = false;
  plan.oracle = {};
  for (Buffer& buffer : plan.buffers) buffer.output = true, buffer.reset = false;
  for (Program& program : plan.programs) {
    if (scrutiny > Scrutiny::none) add_option(program, " -cl-kernel-arg-info");
    if (scrutiny > Scrutiny::accesses) add_option(program, " -cl-opt-disable");
  }
  auto planned = job_for([&](const DeviceFacts&) { return std::move(plan); }, witness.facts);
  if (const auto* skip = std::get_if<Skip>(&planned))
    return {Failure{.status = Status::skip, .detail = skip->reason}};
  const auto job = std::make_shared<const Job>(std::get<Job>(std::move(planned)));
  if (limits_.memory != 0 && job->host_bytes > limits_.memory / 2)
    return {Failure{.status = Status::skip, .detail = "needs more of the host's memory"}};

  Seat& seat = seat_of(witness, scrutiny);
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

Panel::Seat& Panel::seat_of(const Witness& witness, Scrutiny scrutiny) {
  return seats_.at({static_cast<std::size_t>(&witness - witnesses_.data()), scrutiny});
}

std::optional<Failure> Panel::dismiss(const Witness& witness) {
  return seat_of(witness, Scrutiny::none).worker.finish();
}

void Panel::set_limits(const drivers::ChildLimits& limits, Seconds simulator_limit) {
  limits_ = limits;
  simulator_limit_ = simulator_limit;
}

}  // namespace clbench::jobs
