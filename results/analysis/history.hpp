#pragma once

#include <span>
#include <string>
#include <vector>

#include "results/analysis/baselines.hpp"
#include "results/analysis/comparison.hpp"
#include "results/analysis/statuses.hpp"
#include "results/stats/steps.hpp"
#include "results/stats/summary.hpp"
#include "results/store/store.hpp"

namespace clbench::analysis {

/// A lasting change in one case on one device of one driver.
struct HistoryStep {
  std::string case_id;
  std::string driver;
  Device device;
  /// `slower`, `faster`, `broke`, `fixed` or `fails_differently`.
  Change change = Change::same;
  RunId last_before{};
  RunId first{};      ///< the first run at the new level or status
  RunId confirmed{};  ///< the run that showed it to last
  Status status_before = Status::pass;
  Status status_after = Status::pass;
  double before_ns = 0;  ///< the levels; 0 for a step in status
  double after_ns = 0;
  double yardstick_ratio = 1;      ///< how the host's own speed changed there
  std::vector<Difference> causes;  ///< what else changed from `last_before` to `first`
  /// The pinned driver against which it was found, or empty. `after_ns` is then `before_ns` times
  /// the step in their ratio.
  std::string baseline;
};

struct HistoryOptions {
  Policy policy;
  std::vector<std::string> cases;    ///< globs; empty for all
  std::vector<std::string> drivers;  ///< likewise
  double alpha = stats::step_alpha;
};

struct History {
  std::vector<Run> runs;           ///< oldest first, with the excluded ones, which are not read
  std::size_t series = 0;          ///< that were searched
  std::vector<HistoryStep> steps;  ///< newest first
};

/// What the search for steps needs of one result.
struct SeriesPoint {
  RunId run{};
  StatusAndSignatures outcome;
  stats::Level level;  ///< zero unless it was timed
  std::optional<PinnedNight> pinned;
  bool is_only_baseline = false;  ///< as in Baselines
};

SeriesPoint point_of(const store::RunResult& row, const Policy& policy, const Baselines& baselines);

/// The steps in the times of one series, oldest first, among the runs in which it had no baseline.
/// The caller still has to pass each step to explain().
std::vector<HistoryStep> time_steps(std::span<const SeriesPoint> points, double threshold,
                                    double alpha);

/// Names the step's case and device, and what changed between its two runs.
void explain(HistoryStep& step, const store::Store& store, const Series& series, const Run& before,
             const Run& first);

/// Every step of one series, explained. `runs` holds those of the points.
std::vector<HistoryStep> steps_of(const store::Store& store, const Series& series,
                                  std::span<const SeriesPoint> points,
                                  const std::map<RunId, const Run*>& runs,
                                  const HistoryOptions& options);

History history(const store::Store& store, const HistoryOptions& options);

}  // namespace clbench::analysis
