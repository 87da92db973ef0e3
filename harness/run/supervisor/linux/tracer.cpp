// ptrace ties a tracee to one thread, which is the watcher's. Drivers take over the signals that a
// handler in the child would need, and a tracer sees them regardless.

#include <fmt/format.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include <csignal>
#include <map>
#include <thread>

#include "harness/run/supervisor/linux/unwind.hpp"
#include "harness/run/supervisor/system.hpp"
#include "harness/run/supervisor/watcher.hpp"
#include "support/text.hpp"

namespace clbench::supervisor {
namespace {

/// EXITKILL: if we die, so does every tracee, wherever it has moved to.
constexpr long trace_options = PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
                               PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT | PTRACE_O_EXITKILL;

unsigned long event_message(pid_t thread) {
  unsigned long message = 0;
  ptrace(PTRACE_GETEVENTMSG, thread, nullptr, &message);
  return message;
}

class Tracer final : public Watcher {
 public:
  void examine_and_kill() override;

 private:
  pid_t launch(const ProcessSpec& spec, const ChildEnds& ends) override {
    clean_exit_ = spec.clean_exit;
    note_modules_ = spec.note_modules;
    notes_command_ = spec.notes_command;
    foreground_ = spec.foreground;
    return spawn(spec, ends, spec.trace);
  }
  pid_t wait_for_change(int& status) override {
    return waitpid(-1, &status, __WALL | __WNOTHREAD | WUNTRACED | WCONTINUED);
  }
  void on_stop(pid_t thread, int status) override;
  void on_end(pid_t thread, int status) override;
  void signal_all(int signal) override;
  ProcessEnd all_seen() const override;

  void take_over(pid_t thread);
  void note_command(pid_t process);
  void on_exit_stop(pid_t thread);
  void on_helper_fault(pid_t thread, int signal);
  void on_foreground_signal(pid_t thread, int signal);
  void take_stacks_in_passing(pid_t stopped_thread);

  std::optional<int> clean_exit_;
  bool note_modules_ = false;
  decltype(ProcessSpec::notes_command) notes_command_ = nullptr;
  bool foreground_ = false;
  std::map<pid_t, int> last_signal_;  ///< of every live tracee
  std::set<pid_t> to_examine_;
  std::set<pid_t> with_threads_;
  std::set<pid_t> were_on_cpu_;
  std::map<pid_t, Unwinder> unwinders_;  ///< by process, while examining
  std::map<pid_t, ThreadStack> examined_;
  std::vector<ThreadStack> at_interrupt_;  ///< every thread, when the user last asked for an end
};

/// The child asked to be traced, which held it at its first instruction. Only a seized tracee can
/// be paused and resumed by signals, so swap the one attachment for the other.
void Tracer::take_over(pid_t thread) {
  ptrace(PTRACE_DETACH, thread, nullptr, long{SIGSTOP});
  siginfo_t stop{};
  waitid(P_PID, static_cast<id_t>(thread), &stop, WSTOPPED | WEXITED | WNOWAIT);
  end_.traced = ptrace(PTRACE_SEIZE, thread, nullptr, trace_options) == 0;
  if (end_.traced) last_signal_[thread] = 0;
  ::kill(thread, SIGCONT);
}

void Tracer::on_stop(pid_t thread, int status) {
  const int signal = WSTOPSIG(status);
  if (!end_.traced) return signal == SIGTRAP ? take_over(thread) : Watcher::on_stop(thread, status);
  const int event = status >> 16;
  int& last_signal = last_signal_[thread];
  if (ended_) ::kill(thread, SIGKILL);  // The thread was born as the child died.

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
  if (event == 0 && foreground_) on_foreground_signal(thread, signal);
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
    if (notes_command_ != nullptr) note_command(thread);
  }
  ptrace(PTRACE_CONT, thread, nullptr, long{event == 0 ? signal : 0});
}

void Tracer::note_command(pid_t process) {
  constexpr std::size_t most_kept = 64;
  const std::string line = proc_file(process, "cmdline");
  const std::vector<std::string_view> words = split(line, std::string_view("\0", 1));
  std::vector<std::string> argv(words.begin(), words.end());
  if (end_.commands.size() < most_kept && notes_command_(argv))
    end_.commands.insert(std::move(argv));
}

void Tracer::on_foreground_signal(pid_t thread, int signal) {
  siginfo_t info{};
  ptrace(PTRACE_GETSIGINFO, thread, nullptr, &info);
  const bool from_outside =
      info.si_code == SI_KERNEL || (info.si_code == SI_USER && !last_signal_.contains(info.si_pid));
  if (!from_outside || process_of(thread) != pid_) return;
  // If the program now ends, it may have hung, and its handlers would leave no trace of where.
  if (is_termination_signal(signal)) take_stacks_in_passing(thread);
  // A signal that we forwarded is no sign that the next one was sent to the whole group.
  if (info.si_code == SI_KERNEL || info.si_pid != getpid())
    received_[signal] = std::chrono::steady_clock::now();
}

/// Takes every thread's stack, and sends no signal that the program could notice. The threads'
/// stops are left for `on_stop`, which continues them.
void Tracer::take_stacks_in_passing(pid_t stopped_thread) {
  std::map<pid_t, bool> was_running;
  for (const auto& tracee : last_signal_) {
    was_running[tracee.first] = is_on_cpu(tracee.first);
    if (tracee.first != stopped_thread) ptrace(PTRACE_INTERRUPT, tracee.first, nullptr, nullptr);
  }
  const auto is_stopped = [](pid_t thread) {
    unsigned long message = 0;
    return ptrace(PTRACE_GETEVENTMSG, thread, nullptr, &message) == 0;
  };
  const Stopwatch waiting;
  std::map<pid_t, Unwinder> unwinders;
  at_interrupt_.clear();
  for (const auto& [thread, running] : was_running) {
    while (!is_stopped(thread) && waiting.elapsed() < Seconds(1))
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    if (!is_stopped(thread)) continue;
    const Unwinder& unwinder = unwinders.try_emplace(process_of(thread), thread).first->second;
    at_interrupt_.emplace_back(unwinder.stack_of(thread)).running = running;
  }
}

/// Only now is it certain that a signal was fatal: drivers handle some and carry on.
void Tracer::on_exit_stop(pid_t thread) {
  // wait4 would count our own memory, which the child shared until its exec.
  if (thread == pid_) end_.peak_memory = peak_resident_bytes(thread);
  const auto status = static_cast<int>(event_message(thread));
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  const bool took_signal = signal != 0 && last_signal_[thread] == signal;
  const bool odd_exit = signal == 0 && clean_exit_ && WEXITSTATUS(status) != *clean_exit_;
  if (!took_signal && !(odd_exit && called_exit(thread))) return;

  const pid_t process = process_of(thread);
  if (process != pid_) {
    if (!exited_ && is_fault_signal(signal)) on_helper_fault(thread, signal);
    return;
  }
  end_.signal = signal;
  end_.threads = {Unwinder(thread).stack_of(thread)};
  end_.threads.front().running = true;
}

void Tracer::on_helper_fault(pid_t thread, int signal) {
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

void Tracer::on_end(pid_t thread, int status) {
  last_signal_.erase(thread);
  to_examine_.erase(thread);
  Watcher::on_end(thread, status);
}

void Tracer::signal_all(int signal) {
  if (ended_) return;  // The ids may be other processes' by now.
  Watcher::signal_all(signal);
  for (const auto& tracee : last_signal_) {
    if (getpgid(tracee.first) != pid_) ::kill(tracee.first, signal);
  }
}

void Tracer::examine_and_kill() {
  std::unique_lock lock(mutex_);
  for (const auto& tracee : last_signal_) {
    to_examine_.insert(tracee.first);
    if (is_on_cpu(tracee.first)) were_on_cpu_.insert(tracee.first);
  }
  signal_all(SIGSTOP);
  changed_.wait_for(lock, longest_stop, [&] { return to_examine_.empty(); });
  signal_all(SIGKILL);
}

ProcessEnd Tracer::all_seen() const {
  ProcessEnd end = end_;
  if (is_termination_signal(end.signal) && !at_interrupt_.empty()) end.threads = at_interrupt_;
  if (!examined_.empty()) end.threads.clear();
  for (const auto& thread : examined_) end.threads.push_back(thread.second);
  return end;
}

}  // namespace

std::unique_ptr<Watcher> new_tracer() { return std::make_unique<Tracer>(); }

}  // namespace clbench::supervisor
