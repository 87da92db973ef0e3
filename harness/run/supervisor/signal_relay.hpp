#pragma once

#include <chrono>
#include <csignal>
#include <deque>
#include <map>
#include <optional>

#include "support/stopwatch.hpp"

namespace clbench::supervisor {

class Watcher;

/// Makes this process transparent to signals while a child runs in the foreground. The child is in
/// our process group, so the terminal's signals reach it directly. A signal that is sent to us
/// alone is passed on, and we stop when job control stops the child. There may be only one relay at
/// a time.
class SignalRelay {
 public:
  SignalRelay();
  ~SignalRelay();
  SignalRelay(const SignalRelay&) = delete;
  SignalRelay& operator=(const SignalRelay&) = delete;

  /// Acts on the signals that have come. Call it several times a second.
  void pass_on(Watcher& child);

  /// Returns the time since someone last asked the child to end, as Ctrl-C does, if anyone has.
  std::optional<Seconds> since_interrupt() const;

  /// Whether three such requests came within five seconds, which means that the child is hung.
  bool user_insists() const;

 private:
  using Time = std::chrono::steady_clock::time_point;

  void stop_with(Watcher& child, Time now);

  std::map<int, struct sigaction> before_;
  std::map<int, Time> to_forward_;  ///< when each signal came
  std::deque<Time> interrupts_;     ///< the last three
  bool stop_requested_ = false;
  std::optional<Time> child_stopped_;
};

}  // namespace clbench::supervisor
