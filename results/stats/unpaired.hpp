#pragma once

#include <span>

#include "results/stats/spread.hpp"
#include "results/stats/summary.hpp"
#include "results/stats/verdict.hpp"

namespace clbench::stats {

struct UnpairedEstimate {
  /// Its interval spans the ratio both as measured and as corrected by the yardstick, since no one
  /// knows how much of the host's change the case shares.
  Estimate estimate;
  Estimate uncorrected;        ///< as if the host had not changed
  double yardstick_ratio = 1;  ///< the host's own change; 1 if a side has no yardstick
  bool from_history = false;   ///< else the spread is the rounds' and assumed_run_spread
};

/// `other` over `baseline`, each one level a run, at least one and all positive. `history` holds
/// changes of the case's log level between consecutive runs in which nothing was changed.
UnpairedEstimate unpaired_estimate(std::span<const Level> baseline, std::span<const Level> other,
                                   std::span<const double> history, double alpha);

}  // namespace clbench::stats
