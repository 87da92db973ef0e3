#pragma once

#include <optional>
#include "harness/run/jobs/task.hpp"

namespace clbench::jobs {
/// What a command's end means. Nothing for a pass.
std::optional<Failure> command_failure(supervisor::ProcessEnd end, const drivers::Driver& driver,
                                       const drivers::ChildLimits& limits);

/// The fault of a helper process that died with the driver's code on its stack; null if none did.
const supervisor::HelperFault* fault_in_driver(const supervisor::ProcessEnd& end,
                                               const drivers::Driver& driver);

}  // namespace clbench::jobs
