#pragma once

#include <optional>

#include "harness/drivers/driver.hpp"
#include "harness/supervisor/child.hpp"
#include "harness/worker/protocol.hpp"

namespace clbench {

/// The bounds on every child of a command.
struct ChildLimits {
  Seconds timeout{60};
  std::uint64_t memory = 0;  ///< in bytes; 0 for none
  bool trace = true;
};

/// The facts of an end that the process did not choose or should not have: a `crash` or `timeout`.
Failure failure_of(ProcessEnd end, const Activity& activity, const ChildLimits& limits);

/// Makes the failure an `error` if a child's folder has no room: drivers compile through files.
void excuse_if_disk_full(Failure& failure, const std::filesystem::path& folder);

/// A live `bench-worker` with one driver, seen from `bench`.
class WorkerProcess {
 public:
  /// `folder` is the worker's own, and must outlive it.
  WorkerProcess(Supervisor& supervisor, const Driver& driver, const std::filesystem::path& folder,
                const ChildLimits& limits);

  /// Each order has the whole timeout, so that many slow turns do not add up to a hang.
  void order(const Order& order);
  /// The next report; nothing once the worker has no more to say.
  std::optional<Report> next_report();
  /// Waits for the end. Nothing if the worker passed and exited cleanly.
  std::optional<Failure> finish();

  Child& child() { return child_; }

 private:
  Failure judged(ProcessEnd end) const;

  ChildLimits limits_;
  std::filesystem::path simulator_log_;
  Child child_;
  Activity activity_;
  std::optional<Ended> last_words_;
  bool garbled_ = false;
};

}  // namespace clbench
