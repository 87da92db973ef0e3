#include "results/analysis/times.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "results/analysis/statuses.hpp"
#include "results/names.hpp"
#include "results/stats/paired.hpp"
#include "results/stats/unpaired.hpp"

namespace clbench::analysis {
namespace {

std::string reason_in_words(Reason reason, const Result& a, const Result& b) {
  if (reason == Reason::host) return "the hosts differ";
  if (reason == Reason::device) return "the devices differ";
  if (reason == Reason::fingerprint) return "the kernel, its parameters or its launch shape differ";
  return fmt::format("the first was timed by the {} clock and the second by the {} clock",
                     name_of(a.timing->clock), name_of(b.timing->clock));
}

void mark_incomparable(const Result& a, const Result& b, const std::set<Reason>& ignored,
                       CaseComparison& verdict) {
  const std::vector<Reason> reasons = reasons_not_to_compare(a, b, ignored);
  std::vector<std::string> words;
  std::string flags;
  for (const Reason reason : reasons) {
    words.push_back(reason_in_words(reason, a, b));
    flags += fmt::format(" --ignore {}", name_of(reason));
  }
  verdict.change = Change::incomparable;
  verdict.reason = reasons.front();
  verdict.explanation = fmt::format("{}; to compare anyway, use `bench compare{}`",
                                    fmt::join(words, ", and "), flags);
}

double typical_ns(const std::vector<stats::Level>& levels) {
  std::vector<double> times;
  times.reserve(levels.size());
  for (const stats::Level& level : levels) times.push_back(level.ns);
  return stats::median(std::move(times));
}

}  // namespace

bool is_timed(const Result& result) {
  return result.status == Status::pass && result.timing &&
         std::ranges::any_of(result.timing->rounds, [](const RoundSamples& round) {
           return stats::fastest_ns(round) > 0;
         });
}

bool timed_together(const store::RunResult& a, const store::RunResult& b) {
  return a.run == b.run && is_timed(a.result) && is_timed(b.result) &&
         a.result.timing->pairing != Pairing::alone && b.result.timing->pairing != Pairing::alone &&
         a.result.timing->group == b.result.timing->group;
}

std::vector<Reason> reasons_not_to_compare(const Result& a, const Result& b,
                                           const std::set<Reason>& ignored) {
  std::vector<Reason> reasons;
  const auto note = [&](Reason reason, bool differs) {
    if (differs && !ignored.contains(reason)) reasons.push_back(reason);
  };
  const Device& first = a.target->device;
  const Device& second = b.target->device;
  note(Reason::host, a.target->host.name != b.target->host.name);
  note(Reason::device, first.type != second.type || first.hardware != second.hardware);
  note(Reason::fingerprint, a.fingerprint != b.fingerprint);
  note(Reason::clock, a.timing && b.timing && a.timing->clock != b.timing->clock);
  return reasons;
}

std::vector<stats::Level> levels_like(std::span<const store::RunResult> rows, const Result& like,
                                      const std::set<Reason>& ignored) {
  std::vector<stats::Level> levels;
  for (const store::RunResult& row : rows) {
    if (is_timed(row.result) && reasons_not_to_compare(row.result, like, ignored).empty()) {
      levels.push_back(stats::level_of(*row.result.timing));
    }
  }
  return levels;
}

std::vector<double> level_changes(std::span<const store::RunResult> rows, const Result& like,
                                  const std::set<Reason>& ignored) {
  std::vector<double> all;
  std::vector<double> within_builds;
  const Target* last = nullptr;
  double last_ns = 0;
  for (const store::RunResult& row : rows) {
    const Result& result = row.result;
    if (!is_timed(result) || !reasons_not_to_compare(result, like, ignored).empty()) continue;
    const double ns = stats::level_of(*result.timing).ns;
    if (last != nullptr) {
      all.push_back(std::log(ns / last_ns));
      if (last == result.target.get() || last->driver == result.target->driver) {
        within_builds.push_back(all.back());
      }
    }
    last = result.target.get();
    last_ns = ns;
  }
  // A driver that is rebuilt most nights has no other history; its real changes only widen it.
  return 2 * within_builds.size() >= all.size() ? within_builds : all;
}

std::string rounds_that_would_settle(const std::vector<double>& rounds, double threshold,
                                     double alpha) {
  // A count past the looks pays for none of them, and --rounds lifts the budget that cut these
  // short.
  if (rounds.size() < stats::min_paired_rounds)
    return "too few rounds to tell; run both again with --rounds 30";
  for (std::size_t count = 30; count <= 240; count *= 2) {
    if (count < 2 * rounds.size()) continue;
    // Half of them must do, since the next rounds may be noisier.
    std::vector<double> more(count / 2);
    for (std::size_t i = 0; i < more.size(); ++i) more[i] = rounds[i % rounds.size()];
    if (stats::judge(stats::paired_estimate(more, alpha), threshold) !=
        stats::Speed::inconclusive) {
      return fmt::format("running both again with --rounds {} would probably settle it", count);
    }
  }
  return "too near the threshold for this much noise; use a quieter machine or another --threshold";
}

Change change_of(stats::Speed speed) {
  if (speed == stats::Speed::slower) return Change::slower;
  if (speed == stats::Speed::faster) return Change::faster;
  return speed == stats::Speed::same ? Change::same : Change::inconclusive;
}

void TimeJudge::judge_times(const Match& match, CaseComparison& verdict) const {
  const Result& b = match.b->newest();
  verdict.explanation.clear();
  if (levels_like(match.a->rows, b, options_.ignored).empty()) {
    const auto timed =
        std::find_if(match.a->rows.rbegin(), match.a->rows.rend(),
                     [](const store::RunResult& row) { return is_timed(row.result); });
    mark_incomparable(timed->result, b, options_.ignored, verdict);
  } else if (match.a->newest().key == b.key) {
    verdict.reason = Reason::status;
    verdict.estimate = stats::Estimate{1, 1, 1};
    verdict.explanation = "both sides name the same measurement";
  } else if (timed_together(match.a->rows.back(), match.b->rows.back()) &&
             reasons_not_to_compare(match.a->newest(), b, options_.ignored).empty()) {
    judge_paired(match, verdict);
  } else {
    judge_unpaired(match, verdict);
  }
  if (verdict.change == Change::slower) {
    verdict.expected = slowdown_expected(options_.policy, series_of(b), verdict.estimate->ratio);
  }
}

void TimeJudge::judge_paired(const Match& match, CaseComparison& verdict) const {
  std::vector<double> rounds;
  for (const store::RunResult& b : match.b->rows) {
    const auto a = std::ranges::find(match.a->rows, b.run, &store::RunResult::run);
    if (a == match.a->rows.end() || !timed_together(*a, b) ||
        !reasons_not_to_compare(b.result, match.b->newest(), options_.ignored).empty()) {
      continue;
    }
    std::ranges::copy(stats::round_log_ratios(*a->result.timing, *b.result.timing),
                      std::back_inserter(rounds));
  }
  const double alpha = stats::alpha_for(comparisons_);
  const stats::Estimate estimate = stats::paired_estimate(rounds, alpha);
  verdict.paired = true;
  verdict.estimate = estimate;
  verdict.change = change_of(stats::judge(estimate, options_.policy.threshold));
  verdict.reason = estimate.bounded() ? Reason::paired : Reason::few_rounds;
  if (verdict.change == Change::inconclusive) {
    verdict.explanation = rounds_that_would_settle(rounds, options_.policy.threshold, alpha);
  } else if (match.b->newest().timing->pairing == Pairing::alternating) {
    verdict.explanation =
        "whole processes alternated, instead of taking turns while both were alive";
  }
}

std::vector<double> TimeJudge::history_of(const Match& match, double ratio) const {
  // Among hundreds of cases no history is long enough to show `same` from one run a side, so
  // there the long read is kept for the cases that could be `slower` or `faster`.
  constexpr std::size_t most_runs = 40;
  constexpr std::size_t rows_in_all = 16'000;
  const bool moved = std::abs(std::log(ratio)) > std::log1p(options_.policy.threshold);
  const store::Window window{
      .count =
          moved ? most_runs
                : std::clamp(rows_in_all / comparisons_, stats::min_history_changes + 1, most_runs),
      .before = std::max(match.a->rows.back().started, match.b->rows.back().started)};

  std::vector<double> changes;
  for (const Series& series :
       std::set{series_of(match.a->newest()), series_of(match.b->newest())}) {
    const auto more =
        level_changes(store_.series_results(series, window), match.b->newest(), options_.ignored);
    changes.insert(changes.end(), more.begin(), more.end());
  }
  return changes;
}

void TimeJudge::judge_unpaired(const Match& match, CaseComparison& verdict) const {
  const double threshold = options_.policy.threshold;
  const std::vector<stats::Level> a =
      levels_like(match.a->rows, match.b->newest(), options_.ignored);
  const std::vector<stats::Level> b =
      levels_like(match.b->rows, match.b->newest(), options_.ignored);
  verdict.a->level_ns = typical_ns(a);
  verdict.b->level_ns = typical_ns(b);
  const stats::UnpairedEstimate found =
      stats::unpaired_estimate(a, b, history_of(match, *verdict.b->level_ns / *verdict.a->level_ns),
                               stats::alpha_for(comparisons_));
  verdict.estimate = found.estimate;
  verdict.change = change_of(stats::judge(found.estimate, threshold));
  verdict.reason = found.from_history ? Reason::history : Reason::floor;
  if (!found.from_history) {
    verdict.explanation = fmt::format(
        "with under {} earlier runs, times are assumed to vary by {:.0f}% from run to run, or more "
        "if the rounds do",
        stats::min_history_changes + 1, 100 * stats::assumed_run_spread);
  }
  if (verdict.change != Change::inconclusive) return;

  const stats::Speed uncorrected = stats::judge(found.uncorrected, threshold);
  if (uncorrected == stats::Speed::slower || uncorrected == stats::Speed::faster) {
    verdict.reason = Reason::host_speed;
    verdict.explanation = fmt::format(
        "the host itself was {} in run {}, which may explain it; run again when it is idle",
        uncorrected == stats::Speed::slower ? "slower" : "faster", verdict.b->run);
    return;
  }
  if (found.from_history) verdict.explanation = "within this case's variation from run to run";
  verdict.explanation += "; to settle it, time both builds in one run, as two drivers";
}

}  // namespace clbench::analysis
