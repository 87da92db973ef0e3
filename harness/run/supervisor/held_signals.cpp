#include "harness/run/supervisor/held_signals.hpp"

#include <atomic>

namespace clbench::supervisor {
namespace {

// A handler can reach nothing else. Blocking the signals would need no globals, but macOS keeps a
// blocked signal for one thread alone, and drops a blocked SIGCONT.
std::atomic<int> held_signal = 0;
std::atomic<bool> continued = false;

void note_signal(int signal) {
  if (signal == SIGCONT) {
    continued = true;
  } else {
    held_signal = signal;
  }
}

}  // namespace

HeldSignals::HeldSignals() {
  struct sigaction noting {};
  noting.sa_handler = note_signal;
  noting.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGCONT}) {
    sigaction(signal, nullptr, &before_[signal]);
    // A signal that is ignored, as under nohup, stays ignored.
    if (before_[signal].sa_handler != SIG_IGN || signal == SIGCONT)
      sigaction(signal, &noting, nullptr);
  }
}

HeldSignals::~HeldSignals() {
  for (const auto& [signal, action] : before_) sigaction(signal, &action, nullptr);
  if (const int signal = held_signal.exchange(0)) raise(signal);
}

bool HeldSignals::has_one() const { return held_signal != 0; }
bool HeldSignals::drop() const { return held_signal.exchange(0) != 0; }
bool HeldSignals::was_continued() const { return continued.exchange(false); }

}  // namespace clbench::supervisor
