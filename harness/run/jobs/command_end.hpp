#pragma once

#include <optional>
#include "harness/run/jobs/task.hpp"

namespace clbench::jobs {

/// Returns the failure or the skip that a command's end stands for, or nothing for a pass.
std::optional<Failure> command_failure(supervisor::ProcessEnd end, const drivers::Driver& driver,
                                       const drivers::ChildLimits& limits);

/// Returns the fault of a helper process that died with the driver's code on its stack, or null.
const supervisor::HelperFault* fault_in_driver(const supervisor::ProcessEnd& end,
                                               const drivers::Driver& driver);

}  // namespace clbench::jobs
