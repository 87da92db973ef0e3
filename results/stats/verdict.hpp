#pragma once

#include <cstddef>
#include <limits>

namespace clbench::stats {

/// The share of whole comparisons that may hold a false verdict.
inline constexpr double false_alarm_budget = 0.05;

/// One case's part of that budget among `comparisons` cases (Bonferroni's correction).
double alpha_for(std::size_t comparisons);

/// A ratio of times and its confidence interval, which is unbounded where the data give none.
struct Estimate {
  double ratio = 1;
  double low = 0;
  double high = std::numeric_limits<double>::infinity();

  /// From the ratio's logarithm and the interval's half-width on that scale.
  static Estimate from_logs(double centre, double half_width);
  bool bounded() const { return low > 0; }
};

enum class Speed { slower, faster, same, inconclusive };

/// `slower` and `faster`: the interval excludes 1 and the ratio is beyond the threshold. `same`:
/// the interval is inside it. A threshold of 0.05 spans 1/1.05 to 1.05, so that swapping the sides
/// mirrors the verdict.
Speed judge(const Estimate& estimate, double threshold);

/// The t that Student's distribution exceeds in size with probability `alpha`.
double student_critical(double alpha, double degrees_of_freedom);
/// Likewise for the standard normal distribution.
double normal_critical(double alpha);

}  // namespace clbench::stats
