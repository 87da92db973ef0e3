#pragma once

#include "harness/judge/reference/layouts.hpp"

namespace clbench::referee {

/// One way of disturbing a launch by more than a conformant device may.
struct Nudge {
  int sign = 1;
  /// Whether whole numbers move too. Every device keeps them exact through sums and products, but
  /// not through a division. Moving one can also leave a function's domain, so a NaN then means
  /// nothing.
  bool thorough = false;
};

/// The plan with its real inputs, its literals and the results of its built-in functions all moved
/// by several times the error that OpenCL allows, and with its products fused the other way.
Plan nudged(Plan plan, const Layouts& layouts, const Traits& traits, Nudge nudge);

}  // namespace clbench::referee
