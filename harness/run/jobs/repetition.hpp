#pragma once

// How often a failure that may be flaky is tried. Everything here is pure.

#include "results/failure.hpp"

namespace clbench::jobs {

/// How many attempts were made, and how many of them showed a failure.
struct FailureRate {
  int failures = 1;
  int attempts = 1;

  bool is_flaky() const { return failures < attempts; }
};

/// Attempts go on until `failures` of them have shown the failure, or `attempts` have been made.
struct Repetition {
  int failures = 1;
  int attempts = 1;

  bool operator==(const Repetition&) const = default;
};

/// For an answer that the user relies on. A failure that is still there passes all of these
/// attempts less than one time in two hundred, unless it shows in under one attempt in twelve.
Repetition repetition_to_decide(FailureRate rate);

/// For a search over many candidates, where a miss costs little. A flaky failure must show twice,
/// so that the search does not drift to a candidate that hardly ever fails.
Repetition repetition_to_screen(FailureRate rate);

/// The same for generated calls. A race may be far rarer in a smaller sequence, and a pass costs
/// only milliseconds, so the number of attempts does not depend on the rate so far.
Repetition repetition_to_screen_calls(FailureRate rate, Status status);

/// For learning how often generated calls fail, from this many `failures`.
Repetition repetition_to_measure_calls(int failures, Status status);

/// Returns how many of the `wanted` further attempts are worth making after one that ended so.
int retries_after(Status status, int wanted);

}  // namespace clbench::jobs
