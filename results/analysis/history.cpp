#include "results/analysis/history.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "results/analysis/environment.hpp"
#include "results/analysis/statuses.hpp"
#include "results/analysis/times.hpp"
#include "results/names.hpp"
#include "results/stats/spread.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

HistoryStep step_between(const RunResult& before, const RunResult& first,
                         const RunResult& confirmed, Change change) {
  return {.case_id = first.result.case_id,
          .driver = first.result.target->driver.name,
          .device = first.result.target->device,
          .change = change,
          .last_before = before.run,
          .first = first.run,
          .confirmed = confirmed.run,
          .status_before = before.result.status,
          .status_after = first.result.status};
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
  const std::size_t needed = std::min(min_step_runs + 2 * flips, longest_needed);
  return now - first + 1 == needed ? std::optional(first) : std::nullopt;
}

}  // namespace

std::vector<HistoryStep> time_steps(std::span<const RunResult> rows, double threshold,
                                    double alpha) {
  std::vector<const RunResult*> timed;
  std::vector<double> levels;
  std::vector<double> yardsticks;
  for (const RunResult& row : rows) {
    if (!is_timed(row.result)) continue;
    timed.push_back(&row);
    levels.push_back(level_of(*row.result.timing).ns);
    yardsticks.push_back(row.result.timing->yardstick_ns);
  }
  std::vector<HistoryStep> steps;
  for (const LevelStep& found : find_steps(levels, threshold, alpha)) {
    if (std::abs(found.after - found.before) < launch_jitter_ns) continue;
    HistoryStep& step = steps.emplace_back(
        step_between(*timed[found.first - 1], *timed[found.first], *timed[found.confirmed],
                     found.after > found.before ? Change::slower : Change::faster));
    step.before_ns = found.before;
    step.after_ns = found.after;
    const std::size_t runs = found.confirmed + 1 - found.first;
    const std::span<const double> host(yardsticks);
    const double before = median(host.first(found.first).last(std::min(found.first, 2 * runs)));
    const double after = median(host.subspan(found.first, runs));
    if (before > 0 && after > 0) step.yardstick_ratio = after / before;
  }
  return steps;
}

std::vector<HistoryStep> status_steps(std::span<const RunResult> rows, const Policy& policy) {
  std::vector<const RunResult*> ran;
  std::vector<Status> kinds;  // pass, skip, or `error` for every failure
  for (const RunResult& row : rows) {
    if (row.result.status == Status::not_run) continue;
    ran.push_back(&row);
    kinds.push_back(is_failure(row.result.status) ? Status::error : row.result.status);
  }
  if (std::ranges::count(kinds, Status::pass) == std::ssize(kinds)) return {};
  std::vector<std::set<std::string>> signatures;
  signatures.reserve(ran.size());
  for (const RunResult* row : ran) signatures.push_back(signatures_in(row->result, policy));

  std::vector<HistoryStep> steps;
  std::size_t settled = 0;  // a run in the state that last held
  for (std::size_t now = 1; now < ran.size(); ++now) {
    // A case can break for good and still fail in a new way each night, so kinds come first.
    const auto first = kinds[now] != kinds[settled]             ? streak_completed(kinds, now)
                       : signatures[now] != signatures[settled] ? streak_completed(signatures, now)
                                                                : std::nullopt;
    if (!first) continue;
    const Change change = status_change(ran[settled]->result, ran[now]->result, policy);
    if (change != Change::still_failing && *first > 0) {
      steps.emplace_back(step_between(*ran[*first - 1], *ran[*first], *ran[now], change))
          .status_before = ran[settled]->result.status;
    }
    settled = now;
  }
  return steps;
}

std::vector<Difference> causes_of(const HistoryStep& step, std::span<const RunResult> rows,
                                  const Run& before, const Run& first) {
  const Result& a = std::ranges::find(rows, step.last_before, &RunResult::run)->result;
  const Result& b = std::ranges::find(rows, step.first, &RunResult::run)->result;
  std::vector<Difference> causes = target_differences(*a.target, *b.target);
  if (!a.fingerprint.empty() && !b.fingerprint.empty() && a.fingerprint != b.fingerprint) {
    causes.push_back({step.driver, "kernel fingerprint", a.fingerprint, b.fingerprint});
  }
  if (a.timing && b.timing && a.timing->clock != b.timing->clock) {
    causes.push_back({step.driver, "clock", std::string(name_of(a.timing->clock)),
                      std::string(name_of(b.timing->clock))});
  }
  std::ranges::move(run_differences(before, first), std::back_inserter(causes));
  return causes;
}

History history(const Store& store, const HistoryOptions& options) {
  History found{.runs = store.runs()};
  std::map<RunId, const Run*> runs;
  for (const Run& run : found.runs) runs[run.id] = &run;

  for (const Series& series : store.all_series()) {
    if (!passes_filter(options.cases, series.case_id) ||
        !passes_filter(options.drivers, series.driver))
      continue;
    std::vector<RunResult> rows = store.series_results(series);
    // Another process may have added a run meanwhile.
    std::erase_if(rows, [&](const RunResult& row) { return !runs.contains(row.run); });
    if (rows.empty()) continue;
    ++found.series;
    std::vector<HistoryStep> steps = status_steps(rows, options.policy);
    std::ranges::move(time_steps(rows, options.policy.threshold, options.alpha),
                      std::back_inserter(steps));
    for (HistoryStep& step : steps) {
      step.causes = causes_of(step, rows, *runs.at(step.last_before), *runs.at(step.first));
      found.steps.push_back(std::move(step));
    }
  }
  std::ranges::stable_sort(found.steps, std::greater{},
                           [&](const HistoryStep& step) { return runs.at(step.first)->started; });
  return found;
}

}  // namespace clbench
