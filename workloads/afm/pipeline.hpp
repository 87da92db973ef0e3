#pragma once

#include "workloads/afm/pairs.hpp"
#include "workloads/launching.hpp"

namespace clbench::workloads::afm {

/// Adds the program, buffers and steps. With a `tuned` shape, the sums over pairs use that kernel.
/// Returns the name of the kernel that makes those sums.
std::string add_steps(Plan& plan, const Setup& setup, const Pairs& pairs,
                      std::optional<Shape> tuned, const DeviceFacts& device);

}  // namespace clbench::workloads::afm
