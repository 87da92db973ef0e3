#include "results/stats/summary.hpp"

#include <algorithm>
#include <cmath>

namespace clbench::stats {

double quantile(std::vector<double> values, double q) {
  if (values.empty()) return 0;
  const double position = q * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(position);
  std::nth_element(values.begin(), below, values.end());
  const double fraction = position - std::floor(position);
  if (fraction == 0) return *below;
  return std::lerp(*below, *std::min_element(below + 1, values.end()), fraction);
}

double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

double median(std::span<const double> values) {
  return median(std::vector(values.begin(), values.end()));
}

double fastest_ns(const RoundSamples& round) {
  double fastest = 0;
  for (const double sample : round) {
    if (sample > 0 && std::isfinite(sample) && (fastest == 0 || sample < fastest)) fastest = sample;
  }
  return fastest;
}

Level level_of(const Timing& timing) {
  std::vector<double> minima;
  for (const RoundSamples& round : timing.rounds) {
    if (const double fastest = fastest_ns(round); fastest > 0) minima.push_back(fastest);
  }
  if (minima.empty()) return {};
  const double low = quantile(minima, 0.1);
  return {.ns = low,
          .spread = std::log(median(minima) / low),
          .rounds = static_cast<int>(minima.size()),
          .yardstick_ns = timing.yardstick_ns};
}

}  // namespace clbench::stats
