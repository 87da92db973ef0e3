#pragma once

// What every command that stores a run does, whatever its results come from.

#include "harness/run/drivers/driver.hpp"
#include "harness/run/drivers/worker_process.hpp"
#include "harness/run/matrix/progress.hpp"
#include "results/store/store.hpp"

namespace clbench::matrix {

/// Returns a run that starts now, on this machine. `host` is its name, or empty for the usual one.
Run new_run(std::string label, const std::string& host, std::string selection);

/// Loads the drivers, notes in the run those that are unusable, and warns of each.
std::vector<drivers::Driver> drivers_for_run(supervisor::Supervisor& supervisor,
                                             std::vector<drivers::Driver> drivers,
                                             drivers::ChildLimits limits, Run& run,
                                             Progress& progress);

/// Keeps one run in the database as it goes. One thread at a time may use it.
class RunWriter {
 public:
  /// Begins the run and sets its id, or goes on with it if it has one. `run` must outlive this.
  RunWriter(const std::filesystem::path& database, Run& run, Progress& progress);

  /// Stores the results, so that they outlive a kill.
  void add(const std::vector<Result>& results) { store_.add_results(run_.id, results); }

  /// Stores a result whose case the run could not know of when it began.
  void add_unrequested(const Result& result);

  void finish(const Properties& conditions);

  store::Store& store() { return store_; }

 private:
  store::Store store_;
  Run& run_;
  Moment::duration clock_lag_{};
};

}  // namespace clbench::matrix
