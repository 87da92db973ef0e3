#pragma once

#include <span>
#include <vector>

#include "results/result.hpp"

namespace clbench::stats {

/// The value that a share `q` of `values` lies below, interpolated. Zero if there are none.
double quantile(std::vector<double> values, double q);
double median(std::vector<double> values);
double median(std::span<const double> values);

/// One run's timing, reduced to what can be compared with another run's.
struct Level {
  /// The first decile of the rounds' fastest samples. Noise only adds time, and can double it for
  /// a process's whole life, so the median moves from run to run and this hardly does.
  double ns = 0;
  double spread = 0;  ///< the logarithm of the median round's fastest sample over `ns`
  int rounds = 0;     ///< those that hold a positive sample
  double yardstick_ns = 0;
};

Level level_of(const Timing& timing);

/// A round's least positive sample. Zero if it has none.
double fastest_ns(const RoundSamples& round);

}  // namespace clbench::stats
