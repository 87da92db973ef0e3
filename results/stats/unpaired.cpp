#include "results/stats/unpaired.hpp"

#include <algorithm>
#include <cmath>

namespace clbench::stats {
namespace {

/// The level of a typical run among `runs`.
Level typical_level(std::span<const Level> runs) {
  const auto middle = [&](auto field) {
    std::vector<double> values;
    for (const Level& run : runs) values.push_back(run.*field);
    return median(std::move(values));
  };
  return {.ns = middle(&Level::ns),
          .spread = middle(&Level::spread),
          .rounds = static_cast<int>(middle(&Level::rounds)),
          .yardstick_ns = middle(&Level::yardstick_ns)};
}

/// What noise can do to a side's log level, with probability `alpha`.
double side_limit(const Level& level, std::size_t runs, Spread history, double alpha) {
  // The assumed spread is for ten rounds. It splits into a part that more rounds average away,
  // mostly processes stuck in a slow mode, and a part that they do not.
  constexpr double between_rounds = 0.22;
  constexpr double whole_run = 0.072;
  const double root_rounds = std::sqrt(std::max(level.rounds, 1));
  const double assumed =
      std::hypot(whole_run, std::max(between_rounds, level.spread) / root_rounds);
  // A run whose own rounds disagree is less sure than a calm history suggests.
  history.deviation = std::max(history.deviation, level.spread / root_rounds);
  return noise_limit(history, assumed, alpha) * std::sqrt(median_variance(runs));
}

/// Noise only adds time, and its tail falls off exponentially. With a long history Student's is
/// thinner than that, and a large matrix would raise a false alarm on one night in five.
double tail_limit(const Spread& history, std::size_t fewest_runs, double alpha) {
  return -std::log(alpha) * history.deviation * std::sqrt(median_variance(fewest_runs));
}

}  // namespace

UnpairedEstimate unpaired_estimate(std::span<const Level> baseline, std::span<const Level> other,
                                   std::span<const double> history, double alpha) {
  const Level a = typical_level(baseline);
  const Level b = typical_level(other);
  // One step is forgiven. A spike makes two large changes and still counts: it may come again.
  const Spread spread = spread_of(history, 1);
  const double noise = std::max(std::hypot(side_limit(a, baseline.size(), spread, alpha),
                                           side_limit(b, other.size(), spread, alpha)),
                                tail_limit(spread, std::min(baseline.size(), other.size()), alpha));
  const double half_width = std::hypot(noise, std::log1p(launch_jitter_ns / std::min(a.ns, b.ns)));
  const Estimate measured = Estimate::from_logs(std::log(b.ns / a.ns), half_width);
  const double host =
      a.yardstick_ns > 0 && b.yardstick_ns > 0 ? b.yardstick_ns / a.yardstick_ns : 1;
  return {.estimate = {measured.ratio, measured.low / std::max(host, 1.0),
                       measured.high / std::min(host, 1.0)},
          .uncorrected = measured,
          .yardstick_ratio = host,
          .from_history = spread.degrees_of_freedom > 0};
}

}  // namespace clbench::stats
