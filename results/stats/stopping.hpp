#pragma once

#include <cstddef>

#include "results/stats/paired.hpp"

namespace clbench::stats {

/// Whether a run may stop adding rounds for this pair: `compare` would say something other than
/// `inconclusive`. Ask after each round, up to max_paired_rounds. `comparisons` is the run's timed
/// cases times its drivers after the first.
bool verdict_is_clear(const Timing& baseline, const Timing& other, double threshold,
                      std::size_t comparisons);

/// The same for a driver beside its pinned baseline. Their ratio is set against earlier nights'
/// and not against 1, so it must be known to within the threshold, whatever it is.
bool ratio_is_precise(const Timing& baseline, const Timing& other, double threshold,
                      std::size_t comparisons);

}  // namespace clbench::stats
