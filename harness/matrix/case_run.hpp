#pragma once

#include <random>

#include "harness/matrix/cell.hpp"
#include "harness/matrix/rig.hpp"

namespace clbench {

/// A row of the matrix: one case on all of its lanes, round by round.
class CaseRun {
 public:
  /// Plans the case for each lane. What needs no process, such as a skip, is settled at once.
  CaseRun(const Rig& rig, const Case& test, const std::vector<Lane*>& lanes);

  const std::string& id() const { return test_.id; }
  /// How many of its lanes are still to be timed.
  std::size_t timed_lanes() const;
  std::size_t open_lanes() const;
  int rounds_run() const { return rounds_run_; }

  /// Runs the lanes that need no timing to their end. Other cases may do so meanwhile.
  void run_untimed();
  /// `comparisons` is how many verdicts on speed the whole run leads to.
  bool wants_round(std::size_t comparisons) const;
  /// Nothing else may run meanwhile.
  void run_timed_round();

  std::vector<Result> take_results();

 private:
  void plan(MatrixCell& cell);
  std::vector<MatrixCell*> live_cells(bool timed);
  std::optional<Failure> attempt_alone(MatrixCell& cell);
  void settle(MatrixCell& cell, Failure failure);
  void check_device(Lane& lane, const Failure& failure);

  Timing timing_of(const MatrixCell& cell) const;

  const Rig& rig_;
  const Case& test_;
  const CommandSettings* command_ = nullptr;
  std::vector<MatrixCell> cells_;
  std::mt19937 random_{std::random_device()()};
  Pairing pairing_ = Pairing::alone;
  int rounds_run_ = 0;
  Seconds spent_{};  ///< on rounds after the first, which builds
  double yardstick_ns_ = 0;
};

}  // namespace clbench
