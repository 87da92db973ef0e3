#pragma once

#include "harness/run/jobs/task.hpp"

namespace clbench::jobs {

/// Whether the failure is of a kind that can leave a device unable to run anything.
bool may_kill_device(const Failure& failure);

/// Whether a trivial kernel still runs on the task's device.
bool device_answers(RunContext& context, const Task& task);

}  // namespace clbench::jobs
