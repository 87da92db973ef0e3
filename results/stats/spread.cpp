#include "results/stats/spread.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "results/stats/verdict.hpp"

namespace clbench::stats {

Spread spread_of(std::span<const double> changes, std::size_t ignored) {
  // However steady the past, clocks and temperature move a device by this much.
  constexpr double least_deviation = 0.01;
  if (changes.size() < min_history_changes || ignored >= changes.size()) return {};

  std::vector<double> squares;
  squares.reserve(changes.size());
  for (const double change : changes) squares.push_back(change * change);
  const auto largest_kept = squares.end() - 1 - static_cast<std::ptrdiff_t>(ignored);
  std::nth_element(squares.begin(), largest_kept, squares.end());
  double sum = 0;
  for (const double square : squares) sum += std::min(square, *largest_kept);

  // A change holds two runs' noise, and neighbours share a run: each is worth 2/3 of a sample.
  const auto kept = static_cast<double>(changes.size() - ignored);
  return {.deviation = std::max(std::sqrt(sum / (2 * kept)), least_deviation),
          .degrees_of_freedom = std::floor(kept * 2 / 3)};
}

double noise_limit(const Spread& spread, double assumed, double alpha) {
  constexpr double caution = 1.5;  // a deviation from a few runs can be well under the true one
  const double capped = normal_critical(alpha) * std::max(assumed, caution * spread.deviation);
  if (spread.degrees_of_freedom < 1) return capped;
  return std::min(capped, student_critical(alpha, spread.degrees_of_freedom) * spread.deviation);
}

double median_variance(std::size_t count) {
  // The median of one or two is their mean; beyond, the large-sample figure is an upper bound.
  return (count <= 2 ? 1 : std::numbers::pi / 2) / static_cast<double>(count);
}

}  // namespace clbench::stats
