#pragma once

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <thread>

#include "harness/run/supervisor/spawn.hpp"
#include "support/descriptor.hpp"

namespace clbench::supervisor {

/// Starts one process, and pauses, kills and reaps its group, with plain POSIX. It has a thread of
/// its own, which sleeps in waitpid. A system's tracer derives from it.
class Watcher {
 public:
  Watcher() = default;
  virtual ~Watcher() = default;
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;

  /// Throws InputError if the process cannot start. Once it has, the watcher must be retired.
  void start(const ProcessSpec& spec, const ChildEnds& ends);

  pid_t pid() const { return pid_; }
  /// Becomes readable when the process has ended.
  int end_notice() const { return end_notice_.reading.get(); }

  /// Returns once the process has stopped.
  void pause();
  void resume();
  bool is_stopped();
  /// Takes the stack of every thread, if it can, and then kills the process.
  virtual void examine_and_kill() { kill(); }
  /// Kills the process, or what it has left behind.
  void kill();
  /// Sends the signal to the process alone, unless a tracer saw it get that signal after `since`.
  void signal_unless_received(int signal, std::chrono::steady_clock::time_point since);

  /// Waits for the end of a process that has ended or been killed, and says what it saw. One that
  /// is stuck in the kernel is given up, and left to a watcher that is never freed.
  static ProcessEnd retire(std::unique_ptr<Watcher> watcher);

 protected:
  /// A thread in an uninterruptible wait, as on a hung GPU, never stops.
  static constexpr std::chrono::seconds longest_stop{10};

  virtual pid_t launch(const ProcessSpec& spec, const ChildEnds& ends) {
    return spawn(spec, ends, false);
  }
  /// Waits and returns as waitpid does.
  virtual pid_t wait_for_change(int& status);

  // These are called with the mutex held.
  virtual void on_stop(pid_t thread, int status);
  virtual void on_end(pid_t thread, int status);
  virtual void signal_all(int signal);
  virtual ProcessEnd all_seen() const { return end_; }

  pid_t pid_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool stopped_ = false;
  bool exited_ = false;  ///< The process itself is gone.
  bool ended_ = false;   ///< Its descendants have been killed too.
  ProcessEnd end_;
  std::map<int, std::chrono::steady_clock::time_point> received_;  ///< each signal's last arrival

 private:
  void watch();
  void kill_descendants();

  PipeEnds end_notice_;
  std::chrono::steady_clock::time_point started_;
  bool all_reaped_ = false;
  bool spares_descendants_ = false;  ///< They outlive the process, until `kill` is called.
  std::thread thread_;
};

}  // namespace clbench::supervisor
