#pragma once

#include <chrono>
#include <csignal>
#include <functional>
#include <map>

#include "support/stopwatch.hpp"

namespace clbench::diagnose {

/// Keeps a series of steps within a time, and lets Ctrl-C end them without ending the process. It
/// stops a step as the user would, with a signal that the step's Supervisor takes. Only one may
/// exist at a time, and it must outlive every Supervisor.
class TimeLimit {
 public:
  explicit TimeLimit(Seconds total);
  ~TimeLimit();
  TimeLimit(const TimeLimit&) = delete;
  TimeLimit& operator=(const TimeLimit&) = delete;

  Seconds left() const;
  bool was_interrupted() const;
  /// Does what Ctrl-C does, for a step that has kept that signal to itself.
  void interrupt() const;

  /// Runs the step for at most this share of the time that is left. Returns false if the step was
  /// stopped, or if it was not started because the time is up or the user has interrupted.
  bool run(double share, const std::function<void()>& step) const;

 private:
  std::chrono::steady_clock::time_point end_;
  std::map<int, struct sigaction> before_;
};

}  // namespace clbench::diagnose
