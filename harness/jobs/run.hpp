#pragma once

#include "harness/jobs/outcome.hpp"
#include "harness/jobs/task.hpp"

namespace clbench::jobs {

/// One attempt at a job of any kind, in a fresh process.
Outcome run_job(RunContext& context, const Task& task);

}  // namespace clbench::jobs
