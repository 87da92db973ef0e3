#include "results/analysis/past.hpp"

#include "results/analysis/times.hpp"
#include "results/signature/signature.hpp"
#include "results/stats/unpaired.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>
#include <utility>

namespace clbench::analysis {
namespace {

/// The search for steps remembers fewer runs than this, so it finds what it would in the whole
/// series.
constexpr std::size_t step_search_runs = 150;

bool was_reported(const store::RunResult& row) { return row.result.reported; }

std::vector<store::RunResult> last_of(const std::vector<store::RunResult>& rows,
                                      std::size_t count) {
  return {rows.end() - static_cast<std::ptrdiff_t>(std::min(count, rows.size())), rows.end()};
}

Recurrence recurrence_among(const std::vector<store::RunResult>& rows, const Result& tonight,
                            const GateOptions& options) {
  std::vector<store::RunResult> reported;
  std::ranges::copy_if(rows, std::back_inserter(reported), was_reported);
  reported = last_of(reported, std::max(options.nights, flake_memory));
  const std::set<std::string> wanted = signatures_in(tonight, options.policy);
  std::set<std::string> recent;
  std::vector<EarlierNight> nights;
  for (std::size_t i = 0; i < reported.size(); ++i) {
    const Result& result = reported[i].result;
    std::set<std::string> ids = signatures_in(result, options.policy);
    const bool alike =
        std::ranges::any_of(ids, [&](const std::string& id) { return wanted.contains(id); });
    nights.push_back(alike                           ? EarlierNight::failed_alike
                     : result.status == Status::pass ? EarlierNight::passed
                                                     : EarlierNight::failed_otherwise);
    if (reported.size() - i <= options.nights) recent.merge(ids);
  }
  if (!std::ranges::includes(recent, wanted)) return Recurrence::first;
  // The case did not run because another took the device down, and that one is the news.
  if (tonight.status == Status::not_run) return Recurrence::continuing;
  const bool passed_an_attempt =
      signatures::has_signature(tonight.status) && std::ssize(tonight.failures) < tonight.attempts;
  return recurrence_of(nights, options.nights, passed_an_attempt);
}

/// Whether the last nights were already about as slow, and a gate called the first of them
/// `slower`. `rows` can all be compared, and end with tonight.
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
    if (slower(first, from, first))
      return std::ranges::any_of(rows.subspan(first, last - first), was_reported);
  }
  return false;
}

/// Slow runs since the last gate must not become what tonight is measured against.
void forget_unjudged_slowness(std::vector<store::RunResult>& rows, const Result& tonight,
                              double threshold) {
  const auto comparable = [&](const store::RunResult& row) {
    return is_timed(row.result) && reasons_not_to_compare(row.result, tonight, {}).empty();
  };
  const auto judged = std::find_if(rows.rbegin(), rows.rend(), [&](const store::RunResult& row) {
    return was_reported(row) && comparable(row);
  });
  if (judged == rows.rend()) return;
  const double limit = (1 + threshold) * stats::level_of(*judged->result.timing).ns;
  rows.erase(std::remove_if(judged.base(), rows.end(),
                            [&](const store::RunResult& row) {
                              return comparable(row) &&
                                     stats::level_of(*row.result.timing).ns > limit;
                            }),
             rows.end());
}

}  // namespace

PastReader::PastReader(const store::Store& store, const Run& run, const GateOptions& options,
                       const Baselines& baselines, std::size_t timed)
    : store_(store),
      run_(run),
      options_(options),
      baselines_(baselines),
      alpha_(stats::alpha_for(timed)),
      // The count is rounded, so that one more case seldom moves the night on which a step is
      // confirmed.
      step_alpha_(std::min(stats::step_alpha, stats::alpha_for(std::bit_ceil(timed)))) {}

PastReader::Rows PastReader::earlier(const Series& series, std::size_t count) const {
  return store_.series_results(
      series, {.count = count, .before = run_.started, .reported_before = run_.id});
}

Past PastReader::read(const SideEntry& tonight) const {
  Past past{.nights = {tonight.case_id, tonight.driver, tonight.device}};
  const Series series{tonight.case_id, key_of(tonight.driver, tonight.device)};
  if (!tonight.load_error.empty()) return past;
  if (tonight.rows.empty() || tonight.newest().status != Status::pass) {
    read_failures(series, tonight, past);
  } else {
    const bool timed = is_timed(tonight.newest());
    Rows rows =
        earlier(series, timed ? std::max(step_search_runs, options_.nights) : options_.nights);
    for (auto row = rows.rbegin(); row != rows.rend() && !was_reported(*row); ++row) {
      if (signatures::has_signature(row->result.status) || row->result.status == Status::differs)
        past.unjudged_failure = row->run;
    }
    past.flake_passed =
        !rows.empty() && is_failure(rows.back().result.status) && ended_in_flake(series);
    if ((past.pinned = baselines_.night_of(tonight.rows.back()))) read_ratios(rows, past);
    if (timed) forget_unjudged_slowness(rows, tonight.newest(), options_.policy.threshold);
    past.nights.rows = last_of(rows, options_.nights);
    if (timed) read_times(std::move(rows), tonight.rows.back(), past);
  }
  std::erase_if(past.nights.rows,
                [](const store::RunResult& row) { return row.result.status == Status::not_run; });
  return past;
}

/// Runs that no gate judged may be many, and must not push the others out of sight.
PastReader::Rows PastReader::back_to_judged_nights(const Series& series) const {
  const std::size_t wanted = std::max(options_.nights, flake_memory);
  for (std::size_t count = wanted;; count *= 4) {
    Rows rows = earlier(series, count);
    if (rows.size() < count ||
        std::cmp_greater_equal(std::ranges::count_if(rows, was_reported), wanted))
      return rows;
  }
}

bool PastReader::ended_in_flake(const Series& series) const {
  Rows rows = back_to_judged_nights(series);
  const Result last = std::move(rows.back().result);
  rows.pop_back();
  return recurrence_among(rows, last, options_) == Recurrence::flaky;
}

void PastReader::read_failures(const Series& series, const SideEntry& tonight, Past& past) const {
  Rows rows = back_to_judged_nights(series);
  if (!tonight.rows.empty()) past.recurrence = recurrence_among(rows, tonight.newest(), options_);
  past.seen_before = is_known(past.recurrence);
  if (rows.empty()) return;
  // What failed from its very first run has not broken.
  rows.erase(std::remove_if(rows.begin() + 1, rows.end(),
                            [](const store::RunResult& row) {
                              return !was_reported(row) && row.result.status != Status::pass;
                            }),
             rows.end());
  past.nights.rows = last_of(rows, options_.nights);
}

void PastReader::read_times(Rows rows, const store::RunResult& tonight, Past& past) const {
  std::erase_if(rows, [&](const store::RunResult& row) {
    return !is_timed(row.result) || !reasons_not_to_compare(row.result, tonight.result, {}).empty();
  });
  rows.push_back(tonight);
  past.seen_before = slowed_before(rows, options_, alpha_);
  if (past.ratio && past.ratio->estimate.bounded()) return;

  const double threshold = options_.policy.threshold;
  std::vector<SeriesPoint> points;
  points.reserve(rows.size());
  for (const store::RunResult& row : rows)
    points.push_back(
        {.run = row.run, .outcome = {Status::pass}, .level = stats::level_of(*row.result.timing)});
  std::vector<HistoryStep> steps = time_steps(points, threshold, step_alpha_);
  if (steps.empty()) return;
  HistoryStep& step = steps.back();
  const Moment since = std::ranges::find(rows, step.first, &store::RunResult::run)->started;
  for (store::RunResult& night : past.nights.rows) {
    if (night.started < since) night.result.timing.reset();
  }
  const double beyond_host = step.after_ns / step.before_ns / std::max(step.yardstick_ratio, 1.0);
  const bool is_news = std::none_of(std::ranges::find(rows, step.confirmed, &store::RunResult::run),
                                    rows.end() - 1, was_reported);
  if (is_news && beyond_host > 1 + threshold &&
      !slowdown_expected(options_.policy, series_of(tonight.result),
                         step.after_ns / step.before_ns)) {
    explain(step, store_, series_of(tonight.result), store_.run(step.last_before),
            store_.run(step.first));
    past.step = std::move(step);
  }
}

void PastReader::read_ratios(const Rows& rows, Past& past) const {
  const double threshold = options_.policy.threshold;
  std::vector<std::pair<PinnedNight, bool>> nights;
  for (const store::RunResult& row : rows) {
    auto night = baselines_.night_of(row);
    if (night && night->work == past.pinned->work)
      nights.emplace_back(std::move(*night), was_reported(row));
  }
  if (nights.empty()) return;
  std::string key = past.pinned->comparison_key();
  past.baseline_changed = std::ranges::none_of(
      nights, [&](const auto& night) { return night.first.comparison_key() == key; });
  if (past.baseline_changed) key = nights.back().first.comparison_key();

  stats::AcceptedRatio ratio(threshold, alpha_, options_.nights);
  for (const auto& [night, reported] : nights) {
    if (night.comparison_key() != key) continue;
    // Only a gate can accept a slowdown.
    const auto verdict = reported ? std::nullopt : ratio.judge(night.rounds);
    if (!verdict || verdict->estimate.ratio <= 1 + threshold) ratio.add(night.rounds);
  }
  past.ratio = ratio.judge(past.pinned->rounds);
}

}  // namespace clbench::analysis
