#pragma once

#include "harness/judge/reference/reference.hpp"

namespace clbench::shrink {

/// Returns the reference's plan with one type and one tolerance for each output, as piglit's format
/// has them. `wrong` is a run that shows the bug.
Plan listed_test(const referee::Reference& reference, const Observation& wrong);

/// Whether a wrong value is off by over a hundredth, and is not merely a tiny number for a zero.
bool is_plainly_wrong(const referee::Deviation& deviation);

}  // namespace clbench::shrink
