#pragma once

#include <list>
#include <vector>

#include "harness/run/matrix/scheduler.hpp"
#include "harness/run/matrix/stopping.hpp"

namespace clbench::matrix {

/// One case on all the lanes that time it, round by round.
class TimedRow {
 public:
  TimedRow(Scheduler& scheduler, std::vector<MatrixCell> cells)
      : scheduler_(scheduler), cells_(std::move(cells)) {}

  /// The verdicts on speed that it leads to.
  std::size_t comparisons() const { return cells_.size() - 1; }
  /// For the estimate, in first rounds of one cell.
  double effort_left() const;

  /// Runs a round, with nothing beside it. After the last it delivers the results, and is false.
  bool run_round(std::size_t run_comparisons);

 private:
  void time_cells();
  RoundsSoFar so_far() const;

  Scheduler& scheduler_;
  std::vector<MatrixCell> cells_;
  TimedWith timed_with_;
  int rounds_ = 0;
  Seconds spent_{};
};

/// Runs the rows to their ends, several of them in rotation. `comparisons` is how many verdicts on
/// speed the whole run leads to.
void run_timed(std::list<TimedRow> rows, std::size_t comparisons);

}  // namespace clbench::matrix
