// How far the result of a built-in function may be from the exact one, by the section "Relative
// Error as ULPs" of the OpenCL C 3.0 specification.
#pragma once

#include <optional>
#include "harness/judge/oclgrind/call.hpp"
#include "plans/simulation.hpp"

namespace clbench::simulator {

struct ErrorBound {
  double ulps = 0;
  double absolute = 0;
  bool is_open = false;  ///< The arguments are outside the range in which the result is defined.
};

/// Returns the gap between neighbouring floats (4 bytes) or doubles (8 bytes) at `value`.
double ulp_of(double value, unsigned bytes);

/// Whether right drivers may give different results for a function of reals.
bool is_inexact_function(const Builtin& builtin);

/// Returns the bound for one lane of a call, or nothing if the result is correctly rounded.
std::optional<ErrorBound> error_bound(const Executed& call, unsigned lane,
                                      const FloatingPointRules& rules);

}  // namespace clbench::simulator
