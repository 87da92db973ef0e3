#pragma once

#include "harness/investigate/reproduce/bug.hpp"
#include "harness/investigate/shrink/extent.hpp"
#include "plans/trace/trace.hpp"

#include <ostream>

namespace clbench::shrink {

struct ShrunkTrace {
  trace::Trace calls;
  Failure failure;  ///< that these calls gave in a new process
  Extent extent;
};

/// Drops calls, and then threads, queues, flags and sizes, for as long as the trace stays as valid
/// as it was and shows the same bug on the runner's device. Throws InputError if the failure does
/// not recur.
ShrunkTrace shrink_trace(const reproduce::Bug& bug, const trace::Trace& calls, jobs::Runner& runner,
                         std::optional<Seconds> time, std::size_t threads, std::ostream& log);

}  // namespace clbench::shrink
