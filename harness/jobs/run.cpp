#include "harness/jobs/run.hpp"

#include <variant>

#include "harness/jobs/command.hpp"
#include "harness/jobs/turns.hpp"

namespace clbench::jobs {

Outcome run_job(RunContext& context, const Task& task) {
  if (std::holds_alternative<Command>(task.job->payload)) return run_command_job(context, task);
  return std::move(run_in_turns(context, {&task, 1}).front());
}

}  // namespace clbench::jobs
