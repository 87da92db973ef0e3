#pragma once

#include <span>

namespace clbench::stats {

/// The standard deviation of a log level from run to run, assumed where history does not give it.
/// It is about twice what the recorded traces show, since they hold no drift from night to night.
inline constexpr double assumed_run_spread = 0.10;

/// Between runs, a time moves by this much with the clock's grain and with which core wakes first.
/// That can double a case of a few elements, and means nothing.
inline constexpr double launch_jitter_ns = 2000;

/// The fewest changes from one run to the next that say something about a case's spread.
inline constexpr std::size_t min_history_changes = 5;

/// How much a case's log level moves from run to run when nothing changes.
struct Spread {
  double deviation = 0;
  double degrees_of_freedom = 0;  ///< 0: unknown
};

/// From the changes between consecutive runs, so that a step counts once and not in every run
/// after it. The largest `ignored` of them count as no larger than the next.
Spread spread_of(std::span<const double> changes, std::size_t ignored);

/// The move of one run that noise exceeds with probability `alpha`. A short history has a wide t
/// distribution, but does no worse than `assumed` unless it shows more noise than that.
double noise_limit(const Spread& spread, double assumed, double alpha);

/// The variance of the median of `count` runs, in units of one run's.
double median_variance(std::size_t count);

}  // namespace clbench::stats
