#include "harness/supervisor/watcher.hpp"

#include <sys/eventfd.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include <fmt/format.h>
#include <csignal>
#include <filesystem>
#include <future>

namespace clbench::supervisor {
namespace {

/// A thread in an uninterruptible wait, as on a hung GPU, never stops.
constexpr std::chrono::seconds longest_stop{10};

/// EXITKILL: if we die, so does every tracee, wherever it has moved to.
constexpr long trace_options = PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
                               PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT | PTRACE_O_EXITKILL;

unsigned long event_message(pid_t thread) {
  unsigned long message = 0;
  ptrace(PTRACE_GETEVENTMSG, thread, nullptr, &message);
  return message;
}

}  // namespace

Watcher::Watcher(const ProcessSpec& spec, ChildEnds ends)
    : clean_exit_(spec.clean_exit),
      note_modules_(spec.note_modules),
      end_notice_(checked(eventfd(0, EFD_CLOEXEC), "eventfd")) {
  std::packaged_task<void()> start([&] {
    started_ = std::chrono::steady_clock::now();
    pid_ = spawn(spec, ends);
  });
  std::future<void> started = start.get_future();
  thread_ = std::thread([this, task = std::move(start)]() mutable {
    task();
    watch();
  });
  started.wait();
  if (pid_ == 0) thread_.join();
  started.get();
}

void Watcher::watch() {
  while (true) {
    int status = 0;
    const pid_t thread = waitpid(-1, &status, __WALL | __WNOTHREAD | WUNTRACED | WCONTINUED);
    if (thread < 0 && errno == EINTR) continue;
    const std::lock_guard lock(mutex_);
    if (thread < 0) {
      all_reaped_ = true;
      changed_.notify_all();
      return;
    }
    if (WIFCONTINUED(status)) {
      if (thread == pid_) stopped_ = false;
    } else if (!WIFSTOPPED(status)) {
      on_end(thread, status);
    } else if (end_.traced) {
      on_stop(thread, status);
    } else if (WSTOPSIG(status) == SIGTRAP) {
      take_over(thread);
    } else {
      stopped_ = true;
      changed_.notify_all();
    }
  }
}

/// The child asked to be traced, which held it at its first instruction. Only a seized tracee can
/// be paused and resumed by signals, so swap the one attachment for the other.
void Watcher::take_over(pid_t thread) {
  ptrace(PTRACE_DETACH, thread, nullptr, long{SIGSTOP});
  siginfo_t stop{};
  waitid(P_PID, static_cast<id_t>(thread), &stop, WSTOPPED | WEXITED | WNOWAIT);
  end_.traced = ptrace(PTRACE_SEIZE, thread, nullptr, trace_options) == 0;
  if (end_.traced) last_signal_[thread] = 0;
  ::kill(thread, SIGCONT);
}

void Watcher::on_stop(pid_t thread, int status) {
  const int signal = WSTOPSIG(status);
  const int event = status >> 16;
  int& last_signal = last_signal_[thread];
  if (ended_) ::kill(thread, SIGKILL);  // it was born as the child died

  if (event == PTRACE_EVENT_STOP && signal != SIGTRAP) {
    if (to_examine_.erase(thread) != 0) {
      const pid_t process = process_of(thread);
      const Unwinder& unwinder = unwinders_.try_emplace(process, thread).first->second;
      (examined_[thread] = unwinder.stack_of(thread)).running = were_on_cpu_.contains(thread);
    }
    ptrace(PTRACE_LISTEN, thread, nullptr, nullptr);
    stopped_ |= thread == pid_;
    changed_.notify_all();
    return;
  }
  if (thread == pid_) stopped_ = false;
  if ((event == PTRACE_EVENT_FORK || event == PTRACE_EVENT_VFORK) && !end_.helper_faults.empty())
    end_.helper_faults.back().wrapped = false;
  if (event == 0) last_signal = signal;
  // A loader may unload its drivers before the exit, but not before they start their threads.
  if (note_modules_ &&
      (event == PTRACE_EVENT_CLONE ? with_threads_.insert(thread).second
                                   : event == PTRACE_EVENT_EXIT && process_of(thread) == thread))
    end_.modules.merge(modules_of(thread));
  if (event == PTRACE_EVENT_EXIT) on_exit_stop(thread);
  if (event == PTRACE_EVENT_EXEC) {
    // A thread that calls exec takes its process's id, and the old one never reports an end.
    const auto former = static_cast<pid_t>(event_message(thread));
    if (former != thread) last_signal_.erase(former);
  }
  ptrace(PTRACE_CONT, thread, nullptr, long{event == 0 ? signal : 0});
}

/// Only now is it certain that a signal was fatal: drivers handle some and carry on.
void Watcher::on_exit_stop(pid_t thread) {
  // wait4 would count our own memory, which the child shared until its exec.
  if (thread == pid_) end_.peak_memory = peak_resident_bytes(thread);
  const auto status = static_cast<int>(event_message(thread));
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  const bool took_signal = signal != 0 && last_signal_[thread] == signal;
  const bool odd_exit = signal == 0 && clean_exit_ && WEXITSTATUS(status) != *clean_exit_;
  if (!took_signal && !(odd_exit && called_exit(thread))) return;

  const pid_t process = process_of(thread);
  if (process != pid_) {
    if (!ended_ && is_fault_signal(signal)) on_helper_fault(thread, signal);
    return;
  }
  end_.signal = signal;
  end_.threads = {Unwinder(thread).stack_of(thread)};
  end_.threads.front().running = true;
}

void Watcher::on_helper_fault(pid_t thread, int signal) {
  constexpr std::size_t most_kept = 32;
  std::vector<HelperFault>& faults = end_.helper_faults;
  if (faults.size() == most_kept) faults.erase(faults.begin());
  const pid_t parent = std::atoi(field_of(proc_file(thread, "status"), "PPid").c_str());
  std::error_code gone;
  const bool same_program = std::filesystem::equivalent(fmt::format("/proc/{}/exe", thread),
                                                        fmt::format("/proc/{}/exe", parent), gone);
  faults.push_back({signal, Unwinder(thread).stack_of(thread), !same_program});
  faults.back().stack.running = true;
}

void Watcher::on_end(pid_t thread, int status) {
  last_signal_.erase(thread);
  to_examine_.erase(thread);
  if (WIFSIGNALED(status) && !ended_) end_.fatal_signals.insert(WTERMSIG(status));
  if (thread == pid_) {
    end_.wall = std::chrono::steady_clock::now() - started_;
    if (WIFSIGNALED(status)) {
      end_.cause = ProcessEnd::Cause::signalled;
      if (end_.signal != WTERMSIG(status)) end_.threads.clear();
      end_.signal = WTERMSIG(status);
    } else {
      end_.exit_code = WEXITSTATUS(status);
    }
    signal_all(SIGKILL);
    ended_ = true;
    eventfd_write(end_notice_.get(), 1);
  }
  changed_.notify_all();
}

void Watcher::signal_all(int signal) {
  if (ended_) return;  // its id may be another's by now
  ::kill(-pid_, signal);
  for (const auto& tracee : last_signal_) {
    if (getpgid(tracee.first) != pid_) ::kill(tracee.first, signal);
  }
}

void Watcher::pause() {
  std::unique_lock lock(mutex_);
  stopped_ = false;
  signal_all(SIGSTOP);
  changed_.wait_for(lock, longest_stop, [&] { return stopped_ || ended_; });
}

bool Watcher::is_stopped() {
  const std::lock_guard lock(mutex_);
  return stopped_;
}

void Watcher::resume() {
  const std::lock_guard lock(mutex_);
  stopped_ = false;
  signal_all(SIGCONT);
}

void Watcher::examine_and_kill() {
  std::unique_lock lock(mutex_);
  for (const auto& tracee : last_signal_) {
    to_examine_.insert(tracee.first);
    if (is_on_cpu(tracee.first)) were_on_cpu_.insert(tracee.first);
  }
  signal_all(SIGSTOP);
  changed_.wait_for(lock, longest_stop, [&] { return to_examine_.empty(); });
  signal_all(SIGKILL);
}

void Watcher::kill() {
  const std::lock_guard lock(mutex_);
  signal_all(SIGKILL);
}

ProcessEnd Watcher::retire(std::unique_ptr<Watcher> watcher) {
  std::unique_lock lock(watcher->mutex_);
  const bool gone =
      watcher->changed_.wait_for(lock, longest_stop, [&] { return watcher->all_reaped_; });
  ProcessEnd end = watcher->end_;
  if (!watcher->examined_.empty()) end.threads.clear();
  for (const auto& thread : watcher->examined_) end.threads.push_back(thread.second);
  lock.unlock();
  end.unkillable = !gone;
  if (gone) {
    watcher->thread_.join();
  } else {
    watcher.release()->thread_.detach();
  }
  return end;
}

}  // namespace clbench::supervisor
