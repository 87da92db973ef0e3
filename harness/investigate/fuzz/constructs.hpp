#pragma once

// Wrong values say nothing of their cause, so bugs are told apart by what makes them go away.

#include "harness/investigate/fuzz/tester.hpp"

namespace clbench::fuzz {

/// Returns the kernel with these constructs left out too.
generator::Kernel without(const generator::Kernel& kernel, generator::Constructs constructs);

/// Takes constructs out for as long as the kernel fails with `status`. Returns the most
/// telling of those that are left, or "" if none is.
std::string needed_construct(Tester& tester, generator::Kernel kernel, Status status);

}  // namespace clbench::fuzz
