#pragma once

#include <optional>

#include "harness/run/drivers/driver.hpp"
#include "harness/run/drivers/simulator_log.hpp"
#include "harness/run/protocol/protocol.hpp"
#include "harness/run/supervisor/child.hpp"

namespace clbench::drivers {

/// The bounds on every child of a command.
struct ChildLimits {
  Seconds timeout{60};
  std::uint64_t memory = 0;  ///< in bytes; 0 for none
  bool trace = true;
};

/// The value of `--timeout`. Throws InputError if it is out of range.
Seconds timeout_from(std::optional<double> given);

/// The facts of an end that the process did not choose or should not have: a `crash` or `timeout`.
Failure failure_of(supervisor::ProcessEnd end, const Activity& activity, const ChildLimits& limits);

/// A live `bench-worker` with one driver, seen from `bench`.
class WorkerProcess {
 public:
  /// `folder` is the worker's own, and must outlive it.
  WorkerProcess(supervisor::Supervisor& supervisor, const Driver& driver,
                const std::filesystem::path& folder, const ChildLimits& limits);

  /// Each message has the whole timeout, so that many slow turns do not add up to a hang.
  void send(const protocol::ToWorker& message);
  /// The next message; nothing once the worker has no more to say.
  std::optional<protocol::FromWorker> receive();
  /// Waits for the end. Nothing if the worker passed and exited cleanly.
  std::optional<Failure> finish();

  /// What the simulator has reported since this was last asked.
  std::optional<Failure> simulator_finding() const { return simulator_log_.finding(Phase::launch); }

  /// Known once it has finished; 0 if it was never seen.
  std::uint64_t peak_memory() const { return peak_memory_; }

  supervisor::Child& child() { return child_; }

 private:
  Failure judged(supervisor::ProcessEnd end) const;

  ChildLimits limits_;
  std::filesystem::path folder_;
  SimulatorLog simulator_log_;
  supervisor::Child child_;
  Activity activity_;
  std::optional<protocol::Ended> last_words_;
  bool garbled_ = false;
  std::uint64_t peak_memory_ = 0;
};

}  // namespace clbench::drivers
