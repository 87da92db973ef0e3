#pragma once

#include "harness/run/jobs/outcome.hpp"
#include "harness/run/jobs/task.hpp"

namespace clbench::jobs {

/// Returns how to start the program under the task's driver, with its own files in `folder`.
supervisor::ProcessSpec command_spec(const Task& task, const Command& command,
                                     const std::filesystem::path& folder);

/// Runs a user's program once under the task's driver. A pass has its wall time as its one sample,
/// and the tests, benchmarks and metrics that it reported as its parts.
Outcome run_command_job(RunContext& context, Task task);

}  // namespace clbench::jobs
