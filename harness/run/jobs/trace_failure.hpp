#pragma once

#include "plans/device_facts.hpp"
#include "results/failure.hpp"

namespace clbench::jobs {

/// A trace runs a program's kernels with nobody to vouch for them. So a crash or a hang that one of
/// them may have caused becomes a `skip`: the rows of their launches say whose fault that is.
void excuse_kernels(Failure& failure, const DeviceFacts& device);

}  // namespace clbench::jobs
