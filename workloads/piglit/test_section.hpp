#pragma once

#include "workloads/piglit/parser.hpp"

namespace clbench::workloads::piglit {

/// Applies one of the keys that `[config]` and `[test]` share; false if `entry` is not one.
bool read_launch_key(const Entry& entry, KernelTest& test);

/// A `[test]` section, on top of `defaults`. Throws LineError.
KernelTest parse_kernel_test(const Section& section, KernelTest defaults);

/// The error for a key that is neither a launch key nor among the section's `own`.
LineError unknown_key(const Entry& entry, std::vector<std::string> own);

}  // namespace clbench::workloads::piglit
