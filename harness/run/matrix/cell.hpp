#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "harness/run/jobs/task.hpp"
#include "harness/run/matrix/fold.hpp"
#include "harness/run/matrix/lane.hpp"
#include "harness/run/matrix/options.hpp"

namespace clbench::matrix {

/// A case whose files have been read. Its cells share it.
class OpenCase {
 public:
  /// `pool` is for a case that needs the referee, which then runs its kernels.
  OpenCase(const Case& opened, const std::filesystem::path& scratch, DevicePool* pool = nullptr);
  ~OpenCase();
  OpenCase(const OpenCase&) = delete;
  OpenCase& operator=(const OpenCase&) = delete;

  const Case& test;
  Planner planner;  ///< if a file was bad, it throws that InputError
  Parameters parameters;
  /// Where the first worker leaves the host's reference for the others.
  const std::filesystem::path reference_file;
};

/// One case on one lane, from its planning to its results.
class MatrixCell {
 public:
  /// Plans the case. What needs no process, such as a skip, is decided at once.
  MatrixCell(std::shared_ptr<const OpenCase> test, Lane& lane, const RunOptions& options);

  const Case& test() const { return case_->test; }
  Lane& lane() const { return *lane_; }
  /// Whether it has a job that has never failed, and a device to run it on.
  bool can_run() const;
  /// Only for a cell that could run.
  const jobs::Job& job() const { return *job_; }
  jobs::Task next_task() const;

  void add(jobs::Outcome outcome);
  void keep(BatchFailure failure) { record_.untried.batch_failure = std::move(failure); }
  std::span<const jobs::Outcome> outcomes() const { return record_.outcomes; }

  std::vector<Result> results(const TimedWith& timed_with) const;

 private:
  void plan();
  std::filesystem::path dump_scratch() const;

  std::shared_ptr<const OpenCase> case_;
  Lane* lane_;
  const RunOptions* options_;
  std::shared_ptr<const jobs::Job> job_;  ///< null if there is nothing to run
  CellRecord record_;
};

}  // namespace clbench::matrix
