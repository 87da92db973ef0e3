#include "results/stats/verdict.hpp"

#include <algorithm>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace clbench::stats {

double alpha_for(std::size_t comparisons) {
  return false_alarm_budget / static_cast<double>(std::max<std::size_t>(comparisons, 1));
}

Estimate Estimate::from_logs(double centre, double half_width) {
  // Two rounds can give bounds of e^±1000, which say nothing and would overflow.
  constexpr double widest_useful = 14;
  if (!(half_width < widest_useful)) return {.ratio = std::exp(centre)};
  return {std::exp(centre), std::exp(centre - half_width), std::exp(centre + half_width)};
}

Speed judge(const Estimate& estimate, double threshold) {
  const double limit = 1 + threshold;
  if (estimate.low > 1 && estimate.ratio > limit) return Speed::slower;
  if (estimate.high < 1 && estimate.ratio < 1 / limit) return Speed::faster;
  if (estimate.low >= 1 / limit && estimate.high <= limit) return Speed::same;
  return Speed::inconclusive;
}

double student_critical(double alpha, double degrees_of_freedom) {
  return -boost::math::quantile(boost::math::students_t(degrees_of_freedom), alpha / 2);
}

double normal_critical(double alpha) {
  return -boost::math::quantile(boost::math::normal(), alpha / 2);
}

}  // namespace clbench::stats
