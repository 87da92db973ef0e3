#pragma once

#include <span>
#include "harness/run/jobs/outcome.hpp"
#include "harness/run/jobs/task.hpp"

namespace clbench::jobs {

/// One attempt at a job of any kind, in a fresh process.
Outcome run_job(RunContext& context, const Task& task);

/// One attempt at each of several jobs that take turns.
std::vector<Outcome> run_together(RunContext& context, std::span<const Task> tasks);

/// What `attempt` gives, or an `error` if the host refused it something or the driver has changed.
Outcome unless_host_trouble(const Task& task, const std::function<Outcome()>& attempt);

/// Looks, in a fresh process, for the mistake of a plan's author that would explain its failure.
/// An `error` or a `skip` if there is one.
std::optional<Failure> audit(RunContext& context, Task task, const Failure& failure);

}  // namespace clbench::jobs
