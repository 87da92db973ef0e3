#include "harness/run/supervisor/signal_relay.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>

#include "harness/run/supervisor/watcher.hpp"
#include "support/descriptor.hpp"

namespace clbench::supervisor {
namespace {

constexpr std::size_t insistent_interrupts = 3;

/// How long the child is given to show that it has got a signal too, or has really stopped.
constexpr std::chrono::milliseconds settling_time{80};

// A handler can reach nothing but globals. This holds each signal's sender, or 0 if none has come.
constexpr pid_t from_kernel = -1;
constexpr pid_t from_unknown_process = -2;
std::array<std::atomic<pid_t>, NSIG> signal_senders;

void note_sender(int signal, siginfo_t* info, void* /*context*/) {
  const bool by_process = info->si_code == SI_USER || info->si_code == SI_QUEUE;
  signal_senders[static_cast<std::size_t>(signal)] = !by_process         ? from_kernel
                                                     : info->si_pid != 0 ? info->si_pid
                                                                         : from_unknown_process;
}

bool has_the_terminal() {
  return tcgetpgrp(Descriptor(open("/dev/tty", O_RDONLY | O_CLOEXEC)).get()) == getpgrp();
}

}  // namespace

SignalRelay::SignalRelay() {
  struct sigaction noting {};
  noting.sa_sigaction = note_sender;
  noting.sa_flags = SA_RESTART | SA_SIGINFO;
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH,
                           SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT, SIGPIPE}) {
    sigaction(signal, nullptr, &before_[signal]);
    // An exec resets a handler and keeps an ignored signal, so the child starts as we did.
    if (before_[signal].sa_handler != SIG_IGN) sigaction(signal, &noting, nullptr);
  }
}

SignalRelay::~SignalRelay() {
  for (const auto& [signal, action] : before_) sigaction(signal, &action, nullptr);
}

void SignalRelay::pass_on(Watcher& child) {
  const Time now = std::chrono::steady_clock::now();
  for (const auto& [signal, action] : before_) {
    const pid_t sender = signal_senders.at(static_cast<std::size_t>(signal)).exchange(0);
    if (sender == 0 || signal == SIGPIPE) continue;
    if (signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU) stop_requested_ = true;
    if (sender == child.pid()) continue;
    if (is_termination_signal(signal)) interrupts_.push_back(now);
    if (interrupts_.size() > insistent_interrupts) interrupts_.pop_front();
    // The kernel signals the whole group, except for an alarm and for a session leader's hangup.
    if (sender != from_kernel || signal == SIGALRM || (signal == SIGHUP && getsid(0) == getpid()))
      to_forward_.try_emplace(signal, now);
  }
  std::erase_if(to_forward_, [&](const auto& waiting) {
    const auto& [signal, came] = waiting;
    if (now - came < settling_time) return false;
    // A sender may have signalled the whole group, and the child must not get the signal twice.
    child.signal_unless_received(signal, came - 2 * settling_time);
    return true;
  });
  stop_with(child, now);
}

void SignalRelay::stop_with(Watcher& child, Time now) {
  if (!child.is_stopped() || to_forward_.contains(SIGCONT)) return child_stopped_.reset();
  if (!child_stopped_) child_stopped_ = now;
  // Whoever stops the child alone will also continue it alone, and would leave us stopped.
  if (now - *child_stopped_ < settling_time || !(stop_requested_ || has_the_terminal())) return;
  child_stopped_.reset();
  stop_requested_ = false;
  kill(getpid(), SIGSTOP);
}

std::optional<Seconds> SignalRelay::since_interrupt() const {
  if (interrupts_.empty()) return std::nullopt;
  return std::chrono::steady_clock::now() - interrupts_.back();
}

bool SignalRelay::user_insists() const {
  return interrupts_.size() == insistent_interrupts &&
         interrupts_.back() - interrupts_.front() < std::chrono::seconds(5);
}

}  // namespace clbench::supervisor
