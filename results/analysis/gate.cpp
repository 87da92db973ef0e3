#include "results/analysis/gate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "results/analysis/statuses.hpp"
#include "results/analysis/times.hpp"
#include "results/signature/expectations.hpp"
#include "results/stats/unpaired.hpp"

namespace clbench::analysis {
namespace {

/// More than the search for steps remembers, so that it finds what it would in the whole series.
constexpr std::size_t step_search_runs = 150;

/// What one series' earlier runs say about tonight's result.
struct Past {
  SideEntry nights;                 ///< with no times from before the last step
  bool seen_before = false;         ///< tonight's failure, skip or slowdown is not new
  std::optional<HistoryStep> step;  ///< a slowdown that tonight confirms
};

bool failed_like(const Result& tonight, std::span<const store::RunResult> nights,
                 const Policy& policy) {
  std::set<std::string> seen;
  for (const store::RunResult& night : nights) seen.merge(signatures_in(night.result, policy));
  return std::ranges::includes(seen, signatures_in(tonight, policy));
}

/// Whether the last nights were already about as slow, and the first of them was called `slower`.
/// `rows` can all be compared, and end with tonight.
bool slowed_before(std::span<const store::RunResult> rows, const GateOptions& options,
                   double alpha) {
  const Result& tonight = rows.back().result;
  const std::vector<stats::Level> levels = levels_like(rows, tonight, {});
  const double threshold = options.policy.threshold;
  const std::size_t last = levels.size() - 1;
  const auto slower = [&](std::size_t night, std::size_t from, std::size_t to) {
    const auto history = level_changes(rows.first(to), tonight, {});
    return stats::judge(
               stats::unpaired_estimate(std::span(levels).subspan(from, to - from),
                                        std::span(levels).subspan(night, 1), history, alpha)
                   .estimate,
               threshold) == stats::Speed::slower;
  };
  for (std::size_t first = last; first-- > 1 && last - first < options.nights;) {
    const std::size_t from = first - std::min(first, options.nights);
    if (levels[first].ns * (1 + threshold) < levels[last].ns && slower(last, first, last))
      return false;
    if (levels[first].ns < std::sqrt(levels[from].ns * levels[last].ns)) return false;
    if (slower(first, from, first)) return true;
  }
  return false;
}

class PastReader {
 public:
  PastReader(const store::Store& store, const Run& run, const GateOptions& options,
             std::size_t timed)
      : store_(store),
        run_(run),
        options_(options),
        alpha_(stats::alpha_for(timed)),
        // Rounded, so that one more case seldom moves the night on which a step is confirmed.
        step_alpha_(std::min(stats::step_alpha, stats::alpha_for(std::bit_ceil(timed)))) {}

  Past read(const SideEntry& tonight) const {
    Past past{.nights = {tonight.case_id, tonight.driver, tonight.device}};
    const Series series{tonight.case_id, key_of(tonight.driver, tonight.device)};
    const bool timed = tonight.ran() && is_timed(tonight.newest());
    std::vector<store::RunResult> rows = store_.series_results(
        series, {.count = timed ? std::max(step_search_runs, options_.nights) : options_.nights,
                 .before = run_.started});
    const auto nights = std::span(rows).last(std::min(rows.size(), options_.nights));
    std::ranges::copy_if(
        nights, std::back_inserter(past.nights.rows),
        [](const store::RunResult& row) { return row.result.status != Status::not_run; });
    if (timed) {
      read_times(std::move(rows), tonight.rows.back(), past);
    } else if (!tonight.rows.empty() && !series.device.is_absent()) {
      past.seen_before = failed_like(tonight.newest(), nights, options_.policy);
    }
    return past;
  }

 private:
  void read_times(std::vector<store::RunResult> rows, const store::RunResult& tonight,
                  Past& past) const {
    std::erase_if(rows, [&](const store::RunResult& row) {
      return !is_timed(row.result) || !obstacles(row.result, tonight.result, {}).empty();
    });
    rows.push_back(tonight);
    const double threshold = options_.policy.threshold;
    std::vector<SeriesPoint> points;
    points.reserve(rows.size());
    for (const store::RunResult& row : rows) points.push_back(point_of(row, options_.policy));
    std::vector<HistoryStep> steps = time_steps(points, threshold, step_alpha_);
    past.seen_before = slowed_before(rows, options_, alpha_);
    if (steps.empty()) return;

    HistoryStep& step = steps.back();
    const Moment since = std::ranges::find(rows, step.first, &store::RunResult::run)->started;
    for (store::RunResult& night : past.nights.rows) {
      if (night.started < since) night.result.timing.reset();
    }
    const double beyond_host = step.after_ns / step.before_ns / std::max(step.yardstick_ratio, 1.0);
    if (step.confirmed == run_.id && beyond_host > 1 + threshold &&
        !slowdown_expected(options_.policy, series_of(tonight.result),
                           step.after_ns / step.before_ns)) {
      explain(step, store_, series_of(tonight.result), store_.run(step.last_before),
              store_.run(step.first));
      past.step = std::move(step);
    }
  }

  const store::Store& store_;
  const Run& run_;
  const GateOptions& options_;
  double alpha_;
  double step_alpha_;
};

/// Adds an empty entry for each case of a device or a driver that the last such run had.
void add_vanished(const store::Store& store, const Run& run, const GateOptions& options,
                  Side& tonight) {
  const std::vector<Run> runs = store.runs();
  const auto last = std::find_if(runs.rbegin(), runs.rend(), [&](const Run& other) {
    return other.started < run.started && !other.excluded && other.selection == run.selection &&
           other.host.name == run.host.name;
  });
  if (last == runs.rend()) return;
  for (const Request& old : store.run(last->id).requests) {
    const bool listed = std::ranges::count(run.requests, old.driver, &Request::driver) > 0;
    const bool accounted_for = std::ranges::any_of(run.requests, [&](const Request& now) {
      return key_of(now) == key_of(old) || (now.driver == old.driver && key_of(now).is_absent());
    });
    if (accounted_for || key_of(old).is_absent() || !(listed || options.drivers_discovered))
      continue;
    for (const std::string& id : old.cases) tonight.entries.push_back({id, old.driver, old.device});
  }
}

}  // namespace

Gate gate(const store::Store& store, RunId id, const GateOptions& options) {
  const Run run = store.run(id);
  Side tonight = side_of_run(store, run);
  std::vector<Result> results;
  for (const SideEntry& entry : tonight.entries) {
    if (!entry.rows.empty()) results.push_back(entry.newest());
  }
  const std::size_t requested = tonight.entries.size();
  add_vanished(store, run, options, tonight);

  const PastReader reader(store, run, options,
                          static_cast<std::size_t>(std::ranges::count_if(results, is_timed)));
  std::vector<Past> pasts;
  pasts.reserve(tonight.entries.size());  // the matches point into it
  std::vector<Match> matches;
  std::set<RunId> nights;
  for (const SideEntry& entry : tonight.entries) {
    const Past& past = pasts.emplace_back(reader.read(entry));
    matches.push_back({past.nights.ran() ? &past.nights : nullptr, &entry});
    for (const store::RunResult& night : past.nights.rows) nights.insert(night.run);
  }

  Gate found{.comparison = judge_matches(
                 store, matches, summary_of(store, "recent runs", {nights.begin(), nights.end()}),
                 summary_of(store, fmt::format("@{}", id), {id}), {.policy = options.policy}),
             .fixed = signatures::fixed_expectations(results, options.policy)};
  for (std::size_t i = 0; i < pasts.size(); ++i) {
    CaseComparison& verdict = found.comparison.cases[i];
    if (i >= requested)
      verdict.explanation = "the last such run had this device, and this run did not find it";
    if (is_regression(verdict.change) && !verdict.expected && !pasts[i].seen_before)
      found.alarms.push_back(verdict);
    if (pasts[i].step) found.steps.push_back(*pasts[i].step);
  }
  std::ranges::stable_sort(found.comparison.cases, {}, &CaseComparison::change);
  std::ranges::stable_sort(found.alarms, {}, &CaseComparison::change);
  return found;
}

}  // namespace clbench::analysis
