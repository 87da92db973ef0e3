#pragma once

// When to make another attempt. Everything here is pure.

#include <map>
#include <span>
#include <vector>

#include "harness/run/jobs/outcome.hpp"
#include "harness/run/matrix/options.hpp"

namespace clbench::matrix {

/// How many further attempts a cell is owed, to learn the rate of its failure.
int retries_left(std::span<const jobs::Outcome> outcomes, int retries);

/// Where one case's timed rounds stand.
struct RoundsSoFar {
  int rounds = 0;
  Seconds spent{};                               ///< on those after the first, which builds
  std::vector<Timing> timings;                   ///< of each cell that has not failed
  std::map<std::size_t, std::size_t> baselines;  ///< places in `timings`: a cell's pinned baseline
};

/// `comparisons` is how many verdicts on speed the whole run leads to.
bool wants_round(const RoundsSoFar& so_far, const RunOptions& options, std::size_t comparisons);

}  // namespace clbench::matrix
