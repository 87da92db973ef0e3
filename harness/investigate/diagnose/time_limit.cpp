#include "harness/investigate/diagnose/time_limit.hpp"

#include <unistd.h>

#include <atomic>
#include <cmath>

#include "harness/run/supervisor/supervisor.hpp"

namespace clbench::diagnose {
namespace {

// A signal handler can reach only globals.
std::atomic<bool> step_is_late = false;
std::atomic<bool> user_interrupted = false;

void on_signal(int signal) {
  if (signal == SIGALRM) {
    step_is_late = true;
    kill(getpid(), SIGTERM);
    // The signal is lost if it comes between two Supervisors.
    alarm(1);
  } else if (signal != SIGTERM || !step_is_late) {
    user_interrupted = true;
  }
}

}  // namespace

TimeLimit::TimeLimit(Seconds total)
    : end_(std::chrono::steady_clock::now() +
           std::chrono::duration_cast<std::chrono::milliseconds>(total)) {
  user_interrupted = false;
  struct sigaction action {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGALRM, SIGINT, SIGTERM}) sigaction(signal, &action, &before_[signal]);
}

TimeLimit::~TimeLimit() {
  alarm(0);
  for (const auto& [signal, action] : before_) sigaction(signal, &action, nullptr);
}

Seconds TimeLimit::left() const { return end_ - std::chrono::steady_clock::now(); }

bool TimeLimit::was_interrupted() const { return user_interrupted; }

void TimeLimit::interrupt() const { user_interrupted = true; }

bool TimeLimit::run(double share, const std::function<void()>& step) const {
  if (user_interrupted || left().count() <= 0) return false;
  step_is_late = false;
  alarm(static_cast<unsigned>(std::ceil(share * left().count())));
  bool finished = true;
  try {
    step();
  } catch (const supervisor::Interrupted&) {
    finished = false;
  } catch (...) {
    alarm(0);
    throw;
  }
  alarm(0);
  return finished;
}

}  // namespace clbench::diagnose
