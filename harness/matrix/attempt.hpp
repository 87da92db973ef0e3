#pragma once

#include "harness/matrix/cell.hpp"
#include "harness/matrix/rig.hpp"

namespace clbench {

/// Where the first worker of a case leaves the host's reference for the others.
std::filesystem::path reference_file(const Rig& rig, const Case& test);

/// Fills in what a cell needs to know of its plan on `cell.facts`.
void adopt_plan(MatrixCell& cell, const Plan& plan);

/// One fresh worker's go at a cell.
class Attempt {
 public:
  /// Starts the worker, which then runs by itself up to its first turn.
  Attempt(const Rig& rig, const Case& test, MatrixCell& cell);

  MatrixCell& cell() const { return cell_; }
  /// Waits until the worker has found its outputs right, or has failed.
  bool reach_check();
  /// Whether it has done so and has not failed since.
  bool is_ready() const { return ready_; }

  void pause();
  /// Resumes the worker if it is paused.
  void take_turn(TakeTurn turn);
  /// Lets the worker make its last check and exit, without waiting for that.
  void release();
  /// Waits for the end. If there is no failure, the cell gets the samples.
  std::optional<Failure> finish();

 private:
  void give(const Order& order);

  const Rig& rig_;
  const Case& test_;
  MatrixCell& cell_;
  TemporaryFolder folder_;
  bool warm_;
  WorkerProcess worker_;
  bool ready_ = false;
  bool paused_ = false;
  Checked checked_;
  std::vector<Picture> pictures_;
  std::vector<PassTime> samples_;
};

/// Whether a trivial kernel still runs on the lane.
bool device_answers(const Rig& rig, Lane& lane);

}  // namespace clbench
