#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "results/analysis/matches.hpp"
#include "results/stats/summary.hpp"

namespace clbench::analysis {

/// Whether the result passed and holds a positive sample.
bool is_timed(const Result& result);

bool timed_together(const store::RunResult& a, const store::RunResult& b);

/// Why the times of two results cannot be compared, less the reasons `ignored`.
std::vector<Reason> reasons_not_to_compare(const Result& a, const Result& b,
                                           const std::set<Reason>& ignored);

/// The levels of the timed rows that can be compared with `like`.
std::vector<stats::Level> levels_like(std::span<const store::RunResult> rows, const Result& like,
                                      const std::set<Reason>& ignored);

/// How far the level moved between consecutive rows that can be compared with `like`.
std::vector<double> level_changes(std::span<const store::RunResult> rows, const Result& like,
                                  const std::set<Reason>& ignored);

/// Returns advice for paired rounds that are inconclusive. It supposes that further rounds would
/// look like those already made.
std::string rounds_that_would_settle(const std::vector<double>& rounds, double threshold,
                                     double alpha);

Change change_of(stats::Speed speed);

/// Judges the times of one comparison, whose `comparisons` cases share a budget of false alarms.
class TimeJudge {
 public:
  TimeJudge(const store::Store& store, const CompareOptions& options, std::size_t comparisons)
      : store_(store), options_(options), comparisons_(comparisons) {}

  /// Completes the verdict on a match whose sides both passed and have times.
  void judge_times(const Match& match, CaseComparison& verdict) const;

 private:
  void judge_paired(const Match& match, CaseComparison& verdict) const;
  void judge_unpaired(const Match& match, CaseComparison& verdict) const;
  std::vector<double> history_of(const Match& match, double ratio) const;

  const store::Store& store_;
  const CompareOptions& options_;
  std::size_t comparisons_;
};

}  // namespace clbench::analysis
