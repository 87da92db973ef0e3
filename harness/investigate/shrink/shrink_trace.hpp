#pragma once

#include "harness/investigate/reproduce/bug.hpp"
#include "harness/investigate/shrink/extent.hpp"
#include "harness/judge/model/expectation.hpp"
#include "plans/trace/trace.hpp"

#include <ostream>
#include <set>

namespace clbench::shrink {

using Misuse = std::set<std::pair<model::Mistake, std::uint64_t>>;

/// Returns each misuse and its call. A transfer that the specification leaves open counts as one,
/// since a reproducer must not come to rely on it. A leak harms no other call, so releases may go.
Misuse misuse_in(const trace::Trace& calls);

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
