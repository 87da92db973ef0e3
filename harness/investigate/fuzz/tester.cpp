#include "harness/investigate/fuzz/tester.hpp"

#include <fmt/format.h>

#include "harness/investigate/workaround/switches.hpp"
#include "harness/run/jobs/health.hpp"
#include "harness/run/jobs/run.hpp"
#include "plans/assertions.hpp"

namespace clbench::fuzz {
namespace {

/// A worker ends at a wrong result that it finds itself, and a new one costs as much as five
/// kernels.
std::optional<Failure> judged_here(const Plan& plan, const std::vector<Snapshot>& buffers) {
  Outputs outputs;
  for (const Snapshot& buffer : buffers) outputs.buffers.push_back(memory_of(buffer));
  auto mismatch = first_broken(plan.oracle.assertions, outputs);
  if (!mismatch) return std::nullopt;
  return Failure{.status = Status::wrong,
                 .activity = {.phase = Phase::check, .kernel = mismatch->kernel},
                 .detail = mismatch->detail,
                 .mismatch = mismatch};
}

}  // namespace

Ground ground_on(const drivers::Driver& driver, std::size_t device, const Host& host) {
  Ground ground{.rungs = {driver},
                .device = device,
                .target = std::make_shared<const Target>(
                    Target{driver.build, driver.devices.at(device).identity, host})};
  for (const auto& [name, value] : workaround::ladder_for(driver.build.platform)) {
    // The user's own setting is part of what is being tested.
    if (driver.build.environment.contains(name)) continue;
    drivers::Driver next = ground.rungs.back();
    next.build.environment[name] = value;
    ground.rungs.push_back(std::move(next));
    ground.switches.push_back(fmt::format("{}={}", name, value));
  }
  return ground;
}

Tester::Tester(jobs::RunContext& context, const Ground& ground, const drivers::ChildLimits& limits)
    : context_(context),
      ground_(ground),
      limits_(limits),
      pool_(context, {}, {}, limits, Seconds(60)) {}

jobs::Task Tester::task_on(std::size_t rung) const {
  const drivers::Driver& driver = ground_.rungs.at(rung);
  return {.driver = &driver, .device = &driver.devices.at(ground_.device), .limits = limits_};
}

std::optional<Failure> Tester::assign(jobs::Task& task, const generator::Kernel& kernel,
                                      bool judged) {
  auto planned =
      jobs::job_for(std::bind_front(generator::recipe_on, std::cref(kernel)), ground_.facts());
  if (const auto* skip = std::get_if<Skip>(&planned))
    return Failure{.status = Status::skip, .detail = skip->reason};
  // A mistake of the generator's could take a GPU down.
  if (ground_.facts().type != "cpu" && ask_oclgrind(kernel).kind != Ruling::Kind::valid)
    return Failure{.status = Status::skip, .detail = "Oclgrind has not passed it"};
  auto& job = std::get<jobs::Job>(planned);
  job.cache_key.clear();
  if (!judged) std::get<Plan>(job.payload).oracle = {};
  task.observe = !judged;
  task.job = std::make_shared<const jobs::Job>(std::move(job));
  return std::nullopt;
}

std::optional<Failure> Tester::try_warm(const generator::Kernel& kernel, std::size_t rung) {
  jobs::Task task = task_on(rung);
  if (auto refusal = assign(task, kernel, false)) return refusal;
  task.limits.timeout = std::max(limits_.timeout / 6, std::min(limits_.timeout, Seconds(4)));
  const jobs::Outcome outcome = workers_.try_emplace(rung, context_).first->second.run(task);
  return outcome.failure ? outcome.failure : judged_here(kernel.plan, outcome.observed.buffers);
}

jobs::Outcome Tester::try_alone(const generator::Kernel& kernel, std::size_t rung) {
  jobs::Task task = task_on(rung);
  if (auto refusal = assign(task, kernel, true)) return {.failure = refusal};
  return jobs::run_job(context_, task);
}

Ruling Tester::ask_oclgrind(const generator::Kernel& kernel) {
  if (last_valid_ == std::pair(kernel.seed, kernel.without)) return {};
  if (pool_.all().empty()) return {Ruling::Kind::unrefereed, "Oclgrind did not load"};
  // Its check for unset values crashes on vectors, or misjudges them. Here unset memory holds junk,
  // which would spoil the outputs.
  const Observation said = pool_.run(pool_.all().front(), kernel.plan, CheckLevel::arithmetic);
  if (said.failure) {
    const bool convicts =
        said.found_undefined_behaviour() || said.failure->status == Status::build_error;
    return {convicts ? Ruling::Kind::disputed : Ruling::Kind::unrefereed, said.failure->detail};
  }
  if (const auto wrong = judged_here(kernel.plan, said.buffers))
    return {Ruling::Kind::disputed, wrong->detail};
  last_valid_.emplace(kernel.seed, kernel.without);
  return {};
}

bool Tester::device_answers() { return jobs::device_answers(context_, task_on(0)); }

}  // namespace clbench::fuzz
