#include "harness/run/jobs/run.hpp"

#include <variant>

#include <fmt/format.h>
#include <algorithm>
#include "harness/run/drivers/host_trouble.hpp"
#include "harness/run/jobs/command.hpp"
#include "harness/run/jobs/timed_traces.hpp"
#include "harness/run/jobs/turns.hpp"

namespace clbench::jobs {

namespace {

using Outcomes = std::vector<Outcome>;

bool is_one_source(const Program& program) {
  return !program.is_spirv && !program.binary && program.units.empty();
}

Outcome error_outcome(const Task& task, std::string cause) {
  return {.job = task.job,
          .failure = Failure{
              .status = Status::error, .activity = {Phase::prepare}, .detail = std::move(cause)}};
}

Outcomes guarded(std::span<const Task> tasks, const std::function<Outcomes()>& attempt) {
  Outcomes outcomes(tasks.size());
  const std::string trouble = drivers::host_trouble_in([&] { outcomes = attempt(); });
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    if (!trouble.empty())
      outcomes[i] = error_outcome(tasks[i], "the host could not run it: " + trouble);
    if (const auto file = drivers::changed_file(*tasks[i].driver); !file.empty()) {
      outcomes[i] = error_outcome(
          tasks[i],
          fmt::format("the driver's {} was replaced or removed during the run", file.string()));
    }
  }
  return outcomes;
}

/// A suspension spoils times and can look like a hang, but it cannot cause any other failure.
Outcomes unsuspended(RunContext& context, std::span<const Task> tasks,
                     const std::function<Outcomes()>& attempt) {
  const auto is_spoilt = [](const Outcome& one) {
    return one.status() == Status::timeout || !(one.failure || one.samples.empty());
  };
  const auto is_kept = [&](const Outcome& one) { return one.failure && !is_spoilt(one); };
  constexpr int most_tries = 3;
  Outcomes outcomes(tasks.size());
  for (int tries = 1;; ++tries) {
    const int before = context.supervisor.suspensions();
    Outcomes fresh = guarded(tasks, attempt);
    for (std::size_t i = 0; i < tasks.size(); ++i) {
      if (!is_kept(outcomes[i])) outcomes[i] = std::move(fresh[i]);
    }
    if (context.supervisor.suspensions() == before) return outcomes;
    for (Outcome& outcome : outcomes) outcome.build_ns.reset();
    if (std::ranges::none_of(outcomes, is_spoilt)) return outcomes;
    if (tries == most_tries) break;
    context.warn("the run was suspended, so the attempt under way is made again");
  }
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    if (is_spoilt(outcomes[i]))
      outcomes[i] = error_outcome(tasks[i], "the run was suspended during each try at it");
  }
  return outcomes;
}

}  // namespace

Outcome run_job(RunContext& context, const Task& task) {
  const bool is_command = std::holds_alternative<Command>(task.job->payload);
  if (!is_command && !std::holds_alternative<TimedTraces>(task.job->payload))
    return std::move(run_together(context, {&task, 1}).front());
  return std::move(unsuspended(context, {&task, 1}, [&] {
                     return Outcomes{is_command ? run_command_job(context, task)
                                                : run_timed_traces(context, task)};
                   }).front());
}

std::vector<Outcome> run_together(RunContext& context, std::span<const Task> tasks) {
  return unsuspended(context, tasks, [&] { return run_in_turns(context, tasks); });
}

Outcome unless_host_trouble(const Task& task, const std::function<Outcome()>& attempt) {
  return std::move(guarded({&task, 1}, [&] { return Outcomes{attempt()}; }).front());
}

std::optional<Failure> audit(RunContext& context, Task task, const Failure& failure) {
  const auto* plan = std::get_if<Plan>(&task.job->payload);
  // A module's declarations cannot be asked for, but only the test can be at fault for these.
  if (plan != nullptr && plan->unchecked && failure.activity.call == "clSetKernelArg" &&
      failure.api_error.starts_with("CL_INVALID_") &&
      std::ranges::any_of(plan->programs, &Program::is_spirv)) {
    return Failure{
        .status = Status::error,
        .activity = failure.activity,
        .detail = "an argument is not of the kind or size that the module's kernel takes: " +
                  failure.detail};
  }
  const bool blames_driver = failure.status != Status::error && failure.status != Status::skip;
  const Phase phase = failure.activity.phase;
  const bool was_built = phase > Phase::build || failure.activity.call == "clCreateKernel";
  if (plan == nullptr || !plan->unchecked || !std::ranges::all_of(plan->programs, is_one_source) ||
      plan->steps.empty() || !blames_driver || !was_built || phase > Phase::timing)
    return std::nullopt;
  Job job = *task.job;
  job.timed = false;
  job.cache_key.clear();
  task.job = std::make_shared<const Job>(std::move(job));
  task.audit = true;
  // Whatever else befalls the audit says nothing of the plan.
  Outcome outcome = run_job(context, task);
  return outcome.failure && outcome.failure->activity.call == protocol::audit_call ? outcome.failure
                                                                                   : std::nullopt;
}

}  // namespace clbench::jobs
