#pragma once

#include "harness/run/jobs/batch.hpp"

#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace clbench::jobs {

/// Which process an attempt runs in.
enum class Process {
  fresh,  ///< a new one with an empty kernel cache, whose exit counts too
  warm,   ///< one that has run other recipes, which is quick, but proves nothing against a driver
};

/// Runs recipes on one device, within the limits, and notices when the host is at fault. One thread
/// may use it. The matrix, which pairs processes to time them, makes the same jobs and tasks.
class Runner {
 public:
  /// `driver` has been listed. Limits that have no bound on memory get the usual one.
  Runner(RunContext& context, drivers::Driver driver, std::size_t device,
         const drivers::ChildLimits& limits = {});

  /// Runs the recipe once, and judges it. What the device or the host cannot take is a `skip`.
  Outcome run(Recipe recipe, Process process = Process::fresh);

  /// Runs the plan once in the warm worker, and returns its outputs without judging them.
  Outcome observe(Plan plan);

  /// Asks the driver what the model of the API needs to know of the device. Throws InputError if it
  /// cannot make a context.
  trace::DeviceInfo device_info();

  /// Runs an untimed task for this device in the warm worker, which judges it.
  Outcome run_warm(const Task& task);

  /// Ends the warm worker. Returns false if a task of `run_warm` may have done damage that showed
  /// only later: a worker failed at its exit, or died in a way that no such task has repeated.
  bool confirm_warm_tasks();

  /// Lets warm workers start from the kernel cache that is kept under `key`, if there is one.
  void start_from_cache(std::string key) { cache_keys_.push_back(std::move(key)); }

  /// Ends the warm worker. Returns nothing if it exits cleanly, or if there is none.
  std::optional<Failure> stop_warm_worker();

  /// Whether a trivial kernel still runs on the device.
  bool device_answers();

  /// Returns a runner for the same device, whose driver has these variables set too.
  Runner with_variables(const Properties& variables) const;

  RunContext& context() const { return context_; }
  const drivers::Driver& driver() const { return driver_; }
  const drivers::DriverDevice& device() const { return driver_.devices.at(device_); }
  const drivers::ChildLimits& limits() const { return limits_; }
  void set_limits(const drivers::ChildLimits& limits);

 private:
  Outcome attempt(Recipe recipe, Process process, bool observes);
  Outcome run_in_warm_worker(const Task& task);
  void retire_warm_worker();

  RunContext& context_;
  drivers::Driver driver_;
  std::size_t device_;
  drivers::ChildLimits limits_;
  std::unique_ptr<Batch> warm_worker_;
  std::vector<std::string> cache_keys_;
  std::set<std::string> warm_programs_;  ///< the cache keys of the jobs that `warm_worker_` took
  int warm_load_ = 0;             ///< of the jobs that it took, but for those with known programs
  bool has_warm_tasks_ = false;   ///< it has passed a task of `run_warm`
  bool has_failed_exit_ = false;  ///< such a worker has failed at its exit
  bool has_unexplained_death_ = false;  ///< such a worker has died in a recipe of another kind
};

}  // namespace clbench::jobs
