#include "results/analysis/history.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "results/analysis/environment.hpp"
#include "results/analysis/statuses.hpp"
#include "results/analysis/times.hpp"
#include "results/names.hpp"
#include "results/stats/accepted_ratio.hpp"
#include "results/stats/spread.hpp"
#include "support/text.hpp"

namespace clbench::analysis {
namespace {

HistoryStep step_between(const SeriesPoint& before, const SeriesPoint& first,
                         const SeriesPoint& confirmed, Change change) {
  return {.change = change,
          .last_before = before.run,
          .first = first.run,
          .confirmed = confirmed.run,
          .status_before = before.outcome.status,
          .status_after = first.outcome.status};
}

/// How often `values` changed in the `memory` places up to `end`.
template <class Value>
std::size_t flips_before(const std::vector<Value>& values, std::size_t end) {
  constexpr std::size_t memory = 30;
  std::size_t flips = 0;
  for (std::size_t i = end > memory ? end - memory : 1; i < end; ++i)
    flips += values[i] != values[i - 1];
  return flips;
}

/// Whether `values[now]` completes a streak too long to be a flake; if so, where that began.
template <class Value>
std::optional<std::size_t> streak_completed(const std::vector<Value>& values, std::size_t now) {
  constexpr std::size_t forgiven_flips = 2;  // one spike, or two real steps
  constexpr std::size_t longest_needed = 20;
  std::size_t first = now;
  while (first > 0 && now - first < longest_needed && values[first - 1] == values[now]) --first;
  const std::size_t flips = std::max(flips_before(values, first), forgiven_flips) - forgiven_flips;
  const std::size_t needed = std::min(stats::min_step_runs + 2 * flips, longest_needed);
  return now - first + 1 == needed ? std::optional(first) : std::nullopt;
}

/// A status must hold for min_step_runs runs, and for more in a flaky series.
std::vector<HistoryStep> status_steps(std::span<const SeriesPoint> points) {
  std::vector<const SeriesPoint*> ran;
  std::vector<Status> kinds;  // `error` stands for every failure but `differs`
  std::vector<std::set<std::string>> signatures;
  for (const SeriesPoint& point : points) {
    const Status status = point.outcome.status;
    if (status == Status::not_run) continue;
    ran.push_back(&point);
    kinds.push_back(is_failure(status) && status != Status::differs ? Status::error : status);
    signatures.push_back(point.outcome.signatures);
  }

  std::vector<HistoryStep> steps;
  std::size_t settled = 0;  // a run in the state that last held
  for (std::size_t now = 1; now < ran.size(); ++now) {
    // A case can break for good and still fail in a new way each night, so kinds come first.
    const auto first = kinds[now] != kinds[settled]             ? streak_completed(kinds, now)
                       : signatures[now] != signatures[settled] ? streak_completed(signatures, now)
                                                                : std::nullopt;
    if (!first) continue;
    const Change change = status_change(ran[settled]->outcome, ran[now]->outcome);
    if (change != Change::still_failing && *first > 0) {
      steps.emplace_back(step_between(*ran[*first - 1], *ran[*first], *ran[now], change))
          .status_before = ran[settled]->outcome.status;
    }
    settled = now;
  }
  return steps;
}

std::vector<HistoryStep> pinned_steps(std::span<const SeriesPoint> points, double threshold) {
  // This is larger than for a step in plain times, as a second night must agree.
  constexpr double alpha = 0.0025;
  constexpr std::size_t memory = 10;
  std::map<std::string, std::vector<const SeriesPoint*>> alike;
  for (const SeriesPoint& point : points) {
    if (point.pinned) alike[point.pinned->comparison_key()].push_back(&point);
  }
  std::vector<HistoryStep> steps;
  for (const auto& [key, nights] : alike) {
    stats::AcceptedRatio ratio(threshold, alpha, memory);
    for (std::size_t now = 0; now < nights.size(); ++now) {
      const auto found = ratio.add(nights[now]->pinned->rounds);
      if (!found) continue;
      const SeriesPoint& before = *nights[now - found->nights];
      if (std::abs(found->ratio - 1) * before.level.ns < stats::launch_jitter_ns) continue;
      HistoryStep& step =
          steps.emplace_back(step_between(before, *nights[now + 1 - found->nights], *nights[now],
                                          found->ratio > 1 ? Change::slower : Change::faster));
      step.before_ns = before.level.ns;
      step.after_ns = before.level.ns * found->ratio;
      step.baseline = before.pinned->baseline->driver.name;
    }
  }
  return steps;
}

}  // namespace

SeriesPoint point_of(const store::RunResult& row, const Policy& policy,
                     const Baselines& baselines) {
  const Result& result = row.result;
  return {row.run, status_and_signatures(result, policy),
          is_timed(result) ? stats::level_of(*result.timing) : stats::Level{},
          baselines.night_of(row), baselines.is_only_baseline(row.run, result.target->driver.name)};
}

std::vector<HistoryStep> time_steps(std::span<const SeriesPoint> points, double threshold,
                                    double alpha) {
  std::vector<const SeriesPoint*> timed;
  std::vector<double> levels;
  std::vector<double> yardsticks;
  for (const SeriesPoint& point : points) {
    if (point.level.rounds == 0 || point.pinned || point.is_only_baseline) continue;
    timed.push_back(&point);
    levels.push_back(point.level.ns);
    yardsticks.push_back(point.level.yardstick_ns);
  }
  std::vector<HistoryStep> steps;
  for (const stats::LevelStep& found : stats::find_steps(levels, threshold, alpha)) {
    if (std::abs(found.after - found.before) < stats::launch_jitter_ns) continue;
    HistoryStep& step = steps.emplace_back(
        step_between(*timed[found.first - 1], *timed[found.first], *timed[found.confirmed],
                     found.after > found.before ? Change::slower : Change::faster));
    step.before_ns = found.before;
    step.after_ns = found.after;
    const std::size_t runs = found.confirmed + 1 - found.first;
    const std::span<const double> host(yardsticks);
    const double before =
        stats::median(host.first(found.first).last(std::min(found.first, 2 * runs)));
    const double after = stats::median(host.subspan(found.first, runs));
    if (before > 0 && after > 0) step.yardstick_ratio = after / before;
  }
  return steps;
}

void explain(HistoryStep& step, const store::Store& store, const Series& series, const Run& before,
             const Run& first) {
  const Result a = store.result(before.id, series, store::Depth::summary).value();
  const Result b = store.result(first.id, series, store::Depth::summary).value();
  step.case_id = series.case_id;
  step.driver = series.device.driver;
  step.device = b.target->device;
  std::vector<Difference>& causes = step.causes = target_differences(*a.target, *b.target);
  if (!a.fingerprint.empty() && !b.fingerprint.empty() && a.fingerprint != b.fingerprint) {
    causes.push_back({step.driver, "kernel fingerprint", a.fingerprint, b.fingerprint});
  }
  if (a.timing && b.timing && a.timing->clock != b.timing->clock) {
    causes.push_back({step.driver, "clock", std::string(name_of(a.timing->clock)),
                      std::string(name_of(b.timing->clock))});
  }
  std::ranges::move(run_differences(before, first), std::back_inserter(causes));
}

std::vector<HistoryStep> steps_of(const store::Store& store, const Series& series,
                                  std::span<const SeriesPoint> points,
                                  const std::map<RunId, const Run*>& runs,
                                  const HistoryOptions& options) {
  std::vector<HistoryStep> steps = status_steps(points);
  std::ranges::move(time_steps(points, options.policy.threshold, options.alpha),
                    std::back_inserter(steps));
  std::ranges::move(pinned_steps(points, options.policy.threshold), std::back_inserter(steps));
  for (HistoryStep& step : steps)
    explain(step, store, series, *runs.at(step.last_before), *runs.at(step.first));
  return steps;
}

History history(const store::Store& store, const HistoryOptions& options) {
  History found{.runs = store.runs()};
  const Baselines baselines(store);
  std::map<RunId, const Run*> runs;
  for (const Run& run : found.runs) runs[run.id] = &run;

  for (const Series& series : store.listed_series()) {
    if (!passes_filter(options.cases, series.case_id) ||
        !passes_filter(options.drivers, series.device.driver))
      continue;
    std::vector<SeriesPoint> points = store.series_digests(
        series, {},
        [&](const store::RunResult& row) { return point_of(row, options.policy, baselines); });
    // Another process may have added a run meanwhile.
    std::erase_if(points, [&](const SeriesPoint& point) { return !runs.contains(point.run); });
    if (points.empty()) continue;
    ++found.series;
    std::ranges::move(steps_of(store, series, points, runs, options),
                      std::back_inserter(found.steps));
  }
  std::ranges::stable_sort(found.steps, std::greater{},
                           [&](const HistoryStep& step) { return runs.at(step.first)->started; });
  return found;
}

}  // namespace clbench::analysis
