#pragma once

#include "plans/device_facts.hpp"
#include "plans/plan.hpp"
#include "results/failure.hpp"

namespace clbench {

/// Turns a `build_error` into a `skip` if the program needs what the device does not claim, or
/// into an `error` if the program is `unchecked` and its author is plainly at fault. It is asked
/// only after a build has failed, as a source may test for a feature before it uses it.
void excuse_build(Failure& failure, const Program& program, const DeviceFacts& device,
                  bool unchecked);

}  // namespace clbench
