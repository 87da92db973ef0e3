#pragma once

#include <cstddef>
#include <optional>
#include "plans/plan.hpp"

namespace clbench::workloads::piglit {

/// piglit's tester sizes a local argument by a value's type, and the largest of those is `ulong16`.
inline constexpr std::size_t largest_local_argument = 128;

/// Returns the plan with each larger local argument of its one launch declared as an array inside
/// the kernel. Returns nothing if the kernel's parameters are not plain to see in its source, or
/// if another function calls it.
std::optional<Plan> with_local_arrays(Plan plan);

}  // namespace clbench::workloads::piglit
