#pragma once

#include <atomic>

#include "harness/run/supervisor/system.hpp"

namespace clbench::supervisor {

class Supervisor;

/// Stacks for a child that has no tracer, from what the system reports. Any thread may use it.
class ReportedStacks {
 public:
  /// CLBENCH_CRASH_REPORTS, CLBENCH_REPORT_WAIT and CLBENCH_SAMPLER stand in for the system's own.
  ReportedStacks();

  bool has_sources() const { return !sources_.crash_reports.empty(); }

  /// Returns every thread of a live process, or none if the process cannot be sampled.
  std::vector<ThreadStack> of_live(Supervisor& supervisor, pid_t pid) const;

  /// The thread that faulted in a process that `lived` so long; none if no report comes in time.
  std::vector<ThreadStack> of_crashed(const Supervisor& supervisor, pid_t pid, Seconds lived);

 private:
  StackSources sources_;
  Seconds longest_wait_{60};
  std::atomic<int> missed_in_a_row_ = 0;
};

}  // namespace clbench::supervisor
