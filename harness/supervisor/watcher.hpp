#pragma once

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <thread>

#include "harness/supervisor/spawn.hpp"
#include "harness/supervisor/unwind.hpp"
#include "support/descriptor.hpp"

namespace clbench::supervisor {

/// Starts one process, and traces and reaps it and all that it starts. ptrace ties a tracee to one
/// thread, so each child has its own, which sleeps in waitpid. Drivers take over the signals that
/// a handler in the child would need, and a tracer sees them regardless.
class Watcher {
 public:
  /// Throws InputError if the process cannot start. Every watcher must be retired.
  Watcher(const ProcessSpec& spec, ChildEnds ends);

  pid_t pid() const { return pid_; }
  /// Becomes readable when the process has ended.
  int end_notice() const { return end_notice_.get(); }

  /// Returns once the process has stopped.
  void pause();
  void resume();
  bool is_stopped();
  /// Unwinds every thread, if it is traced, and then kills the process.
  void examine_and_kill();
  void kill();

  /// Waits for the end of a process that has ended or been killed, and says what it saw. One that
  /// is stuck in the kernel is given up, and left to a watcher that is never freed.
  static ProcessEnd retire(std::unique_ptr<Watcher> watcher);

 private:
  void watch();
  void take_over(pid_t thread);
  void on_stop(pid_t thread, int status);
  void on_exit_stop(pid_t thread);
  void on_helper_fault(pid_t thread, int signal);
  void on_end(pid_t thread, int status);
  void signal_all(int signal);

  std::optional<int> clean_exit_;
  bool note_modules_;
  pid_t pid_ = 0;
  Descriptor end_notice_;
  std::chrono::steady_clock::time_point started_;

  std::mutex mutex_;
  std::condition_variable changed_;

  bool stopped_ = false;
  bool ended_ = false;
  bool all_reaped_ = false;
  std::map<pid_t, int> last_signal_;  ///< of every live tracee
  std::set<pid_t> to_examine_;
  std::set<pid_t> with_threads_;
  std::set<pid_t> were_on_cpu_;
  std::map<pid_t, Unwinder> unwinders_;  ///< by process, while examining
  std::map<pid_t, ThreadStack> examined_;
  ProcessEnd end_;
  std::thread thread_;
};

}  // namespace clbench::supervisor
