#pragma once

#include "results/analysis/baselines.hpp"
#include "results/analysis/gate.hpp"
#include "results/analysis/recurrence.hpp"
#include "results/analysis/side.hpp"
#include "results/stats/accepted_ratio.hpp"

namespace clbench::analysis {

/// What one series' earlier runs say about tonight's result.
struct Past {
  SideEntry nights;                           ///< with no times from before the last step
  bool seen_before = false;                   ///< tonight's failure, skip or slowdown is no alarm
  Recurrence recurrence = Recurrence::first;  ///< of tonight's status, unless that is a pass
  bool flake_passed = false;  ///< tonight is a pass, and the failure before it was a known flake
  std::optional<HistoryStep> step;        ///< a lasting slowdown that no gate has reported
  std::optional<RunId> unjudged_failure;  ///< a run since the last gate in which it failed

  std::optional<PinnedNight> pinned;  ///< tonight, if it was timed beside its baseline
  std::optional<stats::AcceptedRatio::Verdict> ratio;  ///< empty on the first such night
  bool baseline_changed = false;  ///< then `ratio` is against its earlier builds
};

class PastReader {
 public:
  /// `timed` results share the run's chance of a false alarm.
  PastReader(const store::Store& store, const Run& run, const GateOptions& options,
             const Baselines& baselines, std::size_t timed);

  Past read(const SideEntry& tonight) const;

 private:
  using Rows = std::vector<store::RunResult>;

  Rows earlier(const Series& series, std::size_t count) const;
  Rows back_to_judged_nights(const Series& series) const;
  bool ended_in_flake(const Series& series) const;
  void read_failures(const Series& series, const SideEntry& tonight, Past& past) const;
  void read_times(Rows rows, const store::RunResult& tonight, Past& past) const;
  void read_ratios(const Rows& rows, Past& past) const;

  const store::Store& store_;
  const Run& run_;
  const GateOptions& options_;
  const Baselines& baselines_;
  double alpha_;
  double step_alpha_;
};

}  // namespace clbench::analysis
