#include "harness/run/jobs/runner.hpp"

#include "harness/run/drivers/host.hpp"
#include "harness/run/jobs/health.hpp"
#include "harness/run/jobs/run.hpp"
#include "plans/assertions.hpp"
#include "plans/trace/builder.hpp"
#include "plans/trace/stream.hpp"
#include "support/error.hpp"

#include <map>

namespace clbench::jobs {
namespace {

/// Drivers leak, and a long life lets one kernel's damage show in another's results. A job
/// whose programs the worker has built does not count, since a new worker would build them again.
constexpr int most_load_in_a_process = 1000;
/// A trace is far less work than a plan, which builds a program.
constexpr int load_of_trace = 1, load_of_plan = 10;

bool has_died(const Outcome& outcome) {
  return outcome.status() == Status::crash || outcome.status() == Status::timeout;
}

/// A worker does not send back the chunks that it was sent, so they are taken from the plan.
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

bool has_only_assertions(const Oracle& oracle) {
  return !oracle.check && oracle.prints.empty() && oracle.doubt.empty();
}

}  // namespace

Runner::Runner(RunContext& context, drivers::Driver driver, std::size_t device,
               const drivers::ChildLimits& limits)
    : context_(context), driver_(std::move(driver)), device_(device) {
  set_limits(limits);
}

void Runner::set_limits(const drivers::ChildLimits& limits) {
  const std::uint64_t memory = limits.memory != 0 ? limits.memory : limits_.memory;
  limits_ = limits;
  limits_.memory = memory != 0 ? memory : drivers::usual_memory_limit();
}

Runner Runner::with_variables(const Properties& variables) const {
  drivers::Driver changed = driver_;
  for (const auto& [name, value] : variables) changed.build.environment[name] = value;
  return {context_, std::move(changed), device_, limits_};
}

Outcome Runner::run(Recipe recipe, Process process) {
  auto* plan = std::get_if<Plan>(&recipe);
  if (process == Process::fresh || plan == nullptr || !has_only_assertions(plan->oracle))
    return attempt(std::move(recipe), process, false);
  // A worker ends at a wrong result that it finds itself, and a new one costs as much as five
  // kernels. So the outputs are judged here.
  const std::vector<Assertion> assertions = std::move(plan->oracle.assertions);
  Outcome outcome = observe(std::move(*plan));
  if (!outcome.failure) outcome.failure = wrong_result(assertions, outcome.observed.buffers);
  return outcome;
}

Outcome Runner::observe(Plan plan) {
  plan.oracle = {};
  Outcome outcome = attempt(std::move(plan), Process::warm, true);
  if (outcome.job) fill_in_frames(outcome.observed.buffers, std::get<Plan>(outcome.job->payload));
  return outcome;
}

trace::DeviceInfo Runner::device_info() {
  trace::Builder calls;
  calls.context();
  const Outcome outcome = attempt(calls.take(), Process::warm, true);
  if (outcome.failure) throw InputError("it cannot make a context: " + outcome.failure->detail);
  return trace::trace_from(outcome.observed.device).devices.at(trace::Builder::device);
}

Outcome Runner::attempt(Recipe recipe, Process process, bool observes) {
  auto planned = job_for([&](const DeviceFacts&) { return std::move(recipe); }, device().facts,
                         limits_.memory);
  if (const auto* skip = std::get_if<Skip>(&planned))
    return {.failure = Failure{.status = Status::skip, .detail = skip->reason}};
  Job& job = std::get<Job>(planned);
  if (process == Process::warm && std::holds_alternative<Plan>(job.payload)) drop_timing(job);
  const bool is_warm =
      process == Process::warm && !job.timed && !std::holds_alternative<Command>(job.payload);
  // A cached binary would hide the compiler's faults, and the effect of a variable.
  if (!is_warm) job.cache_key.clear();
  const Task task{.job = std::make_shared<const Job>(std::move(job)),
                  .driver = &driver_,
                  .device = &device(),
                  .limits = limits_,
                  .observe = observes};
  if (!is_warm) return run_job(context_, task);
  const bool follows_tasks = has_warm_tasks_;
  Outcome outcome = run_in_warm_worker(task);
  has_unexplained_death_ |= follows_tasks && has_died(outcome);
  // A process may exit while its driver still writes a binary, which then crashes its reader.
  if (outcome.status() == Status::crash && !std::exchange(cache_keys_, {}).empty())
    return run_in_warm_worker(task);
  return outcome;
}

Outcome Runner::run_warm(const Task& task) {
  Outcome outcome = run_in_warm_worker(task);
  has_warm_tasks_ |= !outcome.failure;
  has_unexplained_death_ &= !has_died(outcome);
  return outcome;
}

bool Runner::confirm_warm_tasks() {
  retire_warm_worker();
  return !has_failed_exit_ && !has_unexplained_death_;
}

void Runner::retire_warm_worker() {
  if (has_warm_tasks_) has_failed_exit_ |= stop_warm_worker().has_value();
  warm_worker_.reset();
}

Outcome Runner::run_in_warm_worker(const Task& task) {
  const std::string& programs = task.job->cache_key;
  if (warm_load_ >= most_load_in_a_process && !warm_programs_.contains(programs))
    retire_warm_worker();
  if (!warm_worker_) {
    warm_worker_ = std::make_unique<Batch>(context_, cache_keys_);
    warm_programs_.clear();
    warm_load_ = 0;
  }
  const bool has_programs = std::holds_alternative<Plan>(task.job->payload) && !programs.empty();
  if (!has_programs || warm_programs_.insert(programs).second)
    warm_load_ += task.job->replays_calls ? load_of_trace : load_of_plan;
  Outcome outcome = warm_worker_->run(task);
  if (outcome.failure && !outcome.worker_lives) {
    warm_worker_.reset();
    has_warm_tasks_ = false;
  }
  return outcome;
}

std::optional<Failure> Runner::stop_warm_worker() {
  const std::unique_ptr<Batch> worker = std::move(warm_worker_);
  has_warm_tasks_ = false;
  return worker ? worker->finish() : std::nullopt;
}

bool Runner::device_answers() {
  return jobs::device_answers(context_,
                              {.driver = &driver_, .device = &device(), .limits = limits_});
}

}  // namespace clbench::jobs
