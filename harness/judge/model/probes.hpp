#pragma once

#include "plans/trace/trace.hpp"

namespace clbench::model {

/// The trace with calls added that make a driver's faults show, where the program's own calls would
/// leave that to luck or to a kernel's values. Each has the number of the call before it.
/// - Before a user event is set, the commands that it holds are asked whether they have started.
/// - A launch that leaves a required work-group size open is followed by one that reports its ids.
/// - At the end each queue is finished, each callback that is due is waited for, and the buffers
/// that commands have left with known bytes are read.
/// A held command gets at least `least_pause_ms` in which to start wrongly.
trace::Trace with_probes(trace::Trace trace, std::uint32_t least_pause_ms = 50);

}  // namespace clbench::model
