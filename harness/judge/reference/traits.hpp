#pragma once

#include <optional>
#include <string>
#include "plans/plan.hpp"

namespace clbench::referee {

/// What a launch's code shows of how far right results may differ.
struct Traits {
  bool reals = false;  ///< it computes in floating point
  bool doubles = false;
  bool relaxed = false;      ///< its sums may be taken in any order
  bool finite_only = false;  ///< an infinity or a NaN may come out as anything
  bool filters = false;      ///< it interpolates an image, to a precision that is not specified
  bool keeps_state = false;  ///< it has variables that outlive a launch
  bool uses_groups = false;  ///< its work-groups cannot be given another size
  std::string freedom;  ///< what the values depend on that a driver may choose; empty if nothing
};

/// Of the plan's first launch, from the code that its kernel can reach.
Traits traits_of(const Plan& plan);

/// The first launch's program, changed so that it builds only where the preprocessor removes all
/// that gives it a `freedom`. Nothing if no preprocessor could.
std::optional<Program> with_freedom_barred(const Plan& plan);

}  // namespace clbench::referee
