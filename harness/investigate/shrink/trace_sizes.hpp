#pragma once

#include "harness/investigate/shrink/reducer.hpp"
#include "plans/trace/trace.hpp"

namespace clbench::shrink {

/// Offers the trace with smaller sizes and offsets. A buffer's size and the sizes of its transfers
/// must fall together, so each change lowers one number wherever it occurs, or all numbers at once.
Offer<trace::Trace> lower_sizes(const trace::Trace& whole);

}  // namespace clbench::shrink
