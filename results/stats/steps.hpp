#pragma once

#include <span>
#include <vector>

namespace clbench::stats {

/// A step must hold for this many runs. Anything shorter is a spike.
inline constexpr std::size_t min_step_runs = 3;

/// The chance of a false step that each new run of a series may add: 5% over a year of nights.
inline constexpr double step_alpha = 0.05 / 365;

/// A lasting change in a series. Positions count from 0.
struct LevelStep {
  std::size_t first = 0;      ///< the first run at the new level
  std::size_t confirmed = 0;  ///< the run that made it sure
  double before = 0;          ///< the median of the runs that lead up to it
  double after = 0;           ///< the median of those that follow it
};

/// The steps larger than `threshold` in a series of positive levels, oldest first. It is read in
/// order with no look ahead, so a later run never moves or withdraws a step.
std::vector<LevelStep> find_steps(std::span<const double> levels, double threshold,
                                  double alpha = step_alpha);

}  // namespace clbench::stats
