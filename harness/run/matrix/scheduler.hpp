#pragma once

#include <filesystem>
#include <functional>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "harness/run/matrix/cell.hpp"
#include "harness/run/matrix/host_turns.hpp"
#include "harness/run/matrix/progress.hpp"
#include "harness/run/matrix/schedule.hpp"

namespace clbench::jobs {
class WorkerPool;
}

namespace clbench::matrix {

/// Is given finished results, by one thread at a time.
using ResultSink = std::function<void(const std::vector<Result>&)>;

/// Runs a schedule: what needs no timing on `jobs` threads, and then what does, with nothing beside
/// it. It knows jobs by what they say of themselves, never by their kind or their source.
class Scheduler {
 public:
  /// `settings_file` goes into the command that runs a failed case again.
  Scheduler(supervisor::Supervisor& supervisor, const RunOptions& options,
            std::filesystem::path settings_file, const std::filesystem::path& database,
            Progress& progress, ResultSink sink);

  /// Runs the cases that know their right outputs, and then those that need the referee.
  /// `pool_drivers` are loaded only for the latter.
  void run(Schedule& schedule, std::vector<drivers::Driver> pool_drivers);

  // For the untimed and the timed phase.

  jobs::RunContext& context() { return context_; }
  const RunOptions& options() const { return options_; }
  Progress& progress() { return progress_; }
  HostTurns& turns() { return turns_; }

  /// Gives a cell the outcome of an attempt that had the host to itself. After a failure it checks
  /// the device, and makes the retries that are owed.
  void record(MatrixCell& cell, jobs::Outcome outcome, int retries);

  /// Closes the cell's lane if the failure has left its device dead.
  void check_device(const MatrixCell& cell, const Failure& failure);

  /// Stores the results of these cells together. Any thread may call it.
  void deliver(std::span<const MatrixCell> cells, const TimedWith& timed_with = {});

 private:
  struct PlannedCells;

  void add_cells(const ScheduledCase& row, const std::shared_ptr<const OpenCase>& test,
                 PlannedCells& planned);
  void run_cells(PlannedCells planned, std::size_t comparisons, jobs::WorkerPool* pool);
  void referee_and_run(std::span<const ScheduledCase> rows, jobs::WorkerPool& pool,
                       bool shares_workers, std::size_t comparisons);
  std::string rerun_command(const MatrixCell& cell) const;

  jobs::RunContext context_;
  HostTurns turns_;
  const RunOptions& options_;
  std::filesystem::path settings_file_;
  Progress& progress_;
  ResultSink sink_;
  std::mutex delivering_;
};

}  // namespace clbench::matrix
