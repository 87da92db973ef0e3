#include "results/stats/steps.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>

#include "results/stats/spread.hpp"
#include "results/stats/summary.hpp"

namespace clbench::stats {
namespace {

using Logs = std::span<const double>;

/// Short windows find large steps soon; long ones find small steps in the end.
constexpr std::array<std::size_t, 4> step_windows = {min_step_runs, 5, 10, 20};
constexpr std::size_t level_memory = 30;
constexpr std::size_t spread_memory = 90;
/// Real noise has a long slow tail. Without this, 5-8% of flat years of the recorded noise hold a
/// false step.
constexpr double tail_allowance = 1.2;

Logs newest(Logs values, std::size_t count) { return values.last(std::min(count, values.size())); }

/// How far `after` lies from `old_level`. Of the shortest window, every run must have moved.
double shift_of(Logs after, double old_level) {
  if (after.size() > min_step_runs) return median(after) - old_level;
  const auto [least, most] = std::ranges::minmax(after);
  return std::clamp(old_level, least, most) - old_level;
}

/// Where in `runs` the level is best said to change from `from` to `to`.
std::size_t best_split(Logs runs, std::size_t earliest, double from, double to) {
  std::size_t best = earliest;
  double cost = 0;
  double least = 0;
  for (std::size_t i = earliest; i + 1 < runs.size(); ++i) {
    cost += std::abs(runs[i] - from) - std::abs(runs[i] - to);
    if (cost < least) {
      least = cost;
      best = i + 1;
    }
  }
  return best;
}

/// Where a step starts in `runs`, those since the last step, if the newest of them confirms one.
std::optional<std::size_t> confirmed_step(Logs runs, Logs changes, double least_shift,
                                          double alpha) {
  std::optional<double> limit;  // costly, and most runs never need it
  for (const std::size_t window : step_windows) {
    if (runs.size() < window + min_step_runs) break;
    const Logs before = newest(runs.first(runs.size() - window), level_memory);
    const double old_level = median(before);
    const double shift = shift_of(runs.last(window), old_level);
    if (std::abs(shift) <= least_shift) continue;

    if (!limit) {
      // Steps and spikes are not what moves a median, so the largest changes are left out.
      limit = noise_limit(spread_of(changes, 1 + changes.size() / 10), assumed_run_spread,
                          alpha / step_windows.size());
    }
    const double variance = median_variance(window) + median_variance(before.size());
    if (std::abs(shift) <= tail_allowance * *limit * std::sqrt(variance)) continue;

    const std::size_t earliest = runs.size() - window - before.size() + 1;
    const std::size_t first = best_split(runs, earliest, old_level, old_level + shift);
    if (runs.size() - first >= min_step_runs) return first;
  }
  return std::nullopt;
}

}  // namespace

std::vector<LevelStep> find_steps(std::span<const double> levels, double threshold, double alpha) {
  std::vector<double> logs(levels.size());
  std::ranges::transform(levels, logs.begin(), [](double level) { return std::log(level); });
  std::vector<double> changes(logs.size());
  std::adjacent_difference(logs.begin(), logs.end(), changes.begin());

  std::vector<LevelStep> steps;
  std::size_t start = 0;
  for (std::size_t now = 1; now < logs.size(); ++now) {
    const auto first = confirmed_step(Logs(logs).subspan(start, now + 1 - start),
                                      newest(Logs(changes).subspan(1, now), spread_memory),
                                      std::log1p(threshold), alpha);
    if (!first) continue;
    const double before = median(newest(levels.subspan(start, *first), level_memory));
    start += *first;
    steps.push_back({.first = start, .confirmed = now, .before = before});
  }
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const std::size_t end = i + 1 < steps.size() ? steps[i + 1].first : levels.size();
    steps[i].after =
        median(levels.subspan(steps[i].first, std::min(end - steps[i].first, level_memory)));
  }
  return steps;
}

}  // namespace clbench::stats
