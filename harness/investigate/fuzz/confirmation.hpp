#pragma once

// What both fuzzers ask of a device after a failure in a warm worker.

#include "harness/investigate/fuzz/search_log.hpp"

namespace clbench::fuzz {

/// Returns whether the failure has left a GPU unable to run a trivial kernel. If so, ends the
/// search there.
bool has_killed_device(jobs::Runner& runner, const Failure& failure, const std::string& case_id,
                       SearchLog& log);

/// Calls `run_alone` until it has failed twice, or once for a hang, and at most `most_attempts`
/// times. Any failure of the driver's counts, since a warm worker's state can change how a bug
/// shows.
reproduce::Reproduction confirm(Status status, int most_attempts,
                                const std::function<jobs::Outcome()>& run_alone);

}  // namespace clbench::fuzz
