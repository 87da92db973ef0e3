#pragma once

// Wrong values say nothing of their cause, so bugs are told apart by what makes them go away.

#include "harness/investigate/fuzz/tester.hpp"

namespace clbench::fuzz {

/// The kernel with these constructs left out too.
generator::Kernel without(const generator::Kernel& kernel, generator::Constructs constructs);

/// The lowest rung above `failed` on which the kernel passes; 0 if there is none.
std::size_t curing_rung(Tester& tester, const generator::Kernel& kernel, std::size_t failed);

/// Takes constructs out for as long as it fails with `status`. Returns the most
/// telling of those that are left, or "" if none is.
std::string needed_construct(Tester& tester, generator::Kernel kernel, Status status);

}  // namespace clbench::fuzz
