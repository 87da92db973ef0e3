#pragma once

#include <cstddef>

#include "results/stats/paired.hpp"

namespace clbench::stats {

/// Whether a run may stop adding rounds for this pair: `compare` would say something other than
/// `inconclusive`. Ask after each round, up to max_paired_rounds. `comparisons` is the run's timed
/// cases times its drivers after the first.
bool verdict_is_clear(const Timing& baseline, const Timing& other, double threshold,
                      std::size_t comparisons);

}  // namespace clbench::stats
