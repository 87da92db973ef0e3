#pragma once

#include "harness/investigate/shrink/reducer.hpp"
#include "plans/trace/trace.hpp"

#include <span>

namespace clbench::shrink {

/// Returns the trace without the calls at these positions, and with its other calls repaired: those
/// that need what a removed call made go too, a wait list only loses the event, and a retain takes
/// its release along.
trace::Trace without_calls(const trace::Trace& trace, std::span<const std::size_t> positions);

bool launches_kernel(const trace::Trace& trace);

/// Returns the passes for a trace: calls first, then threads, queues, flags and sizes. What they
/// offer is well formed, but only the model can say whether it is valid. Sizes stay as they are
/// while there is a launch, since a kernel relies on them.
Passes<trace::Trace> trace_passes();

}  // namespace clbench::shrink
