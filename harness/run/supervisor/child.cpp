#include "harness/run/supervisor/child.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>

#include "harness/run/supervisor/signal_relay.hpp"
#include "harness/run/supervisor/tree.hpp"
#include "harness/run/supervisor/watcher.hpp"

namespace clbench::supervisor {
namespace {

constexpr std::size_t output_tail_bytes = 16 << 10;
constexpr std::size_t max_kept_stdout_bytes = 64 << 20;
/// How often the limits are checked: too seldom to disturb a timing.
constexpr std::chrono::milliseconds limit_interval{100};

/// Sets `reading` to one end of a new pipe, and returns the other.
Descriptor open_pipe(Descriptor& reading) {
  PipeEnds ends;
  reading = std::move(ends.reading);
  fcntl(reading.get(), F_SETFL, O_NONBLOCK);
  return std::move(ends.writing);
}

Descriptor open_channel(protocol::Channel& ours) {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), "socketpair");
#ifdef SO_NOSIGPIPE
  // Older versions of macOS do not honour MSG_NOSIGNAL.
  const int yes = 1;
  for (const int end : ends) setsockopt(end, SOL_SOCKET, SO_NOSIGPIPE, &yes, sizeof yes);
#endif
  ours = protocol::Channel(Descriptor(ends[0]));
  return Descriptor(ends[1]);
}

}  // namespace

Child::Child(Supervisor& supervisor, ProcessSpec spec)
    : supervisor_(supervisor), spec_(std::move(spec)) {
  const auto name =
      fmt::format("{}/{}/", supervisor.scratch().string(), ++supervisor.children_started_);
  spec_.environment[Supervisor::mark_variable] = name;
  mark_ = fmt::format("{}={}", Supervisor::mark_variable, name);
  if (spec_.trace) {
    // LeakSanitizer needs ptrace for itself, and fails a clean program that is already traced.
    for (const char* options : {"ASAN_OPTIONS", "LSAN_OPTIONS"}) {
      std::string& value = spec_.environment[options];
      value += value.empty() ? "detect_leaks=0" : ":detect_leaks=0";
    }
  }
  if (!supervisor.plain_) watcher_ = new_tracer();
  if (!watcher_) watcher_ = std::make_unique<Watcher>();
  spec_.foreground ? start_in_foreground() : start_isolated();
}

void Child::start_isolated() {
  const Descriptor err = open_pipe(output_pipe_);
  const Descriptor out = spec_.keep_stdout ? open_pipe(stdout_pipe_) : Descriptor();
  const Descriptor far_end = spec_.channel ? open_channel(channel_) : Descriptor();
  watcher_->start(spec_, {out.is_open() ? out.get() : err.get(), err.get(), far_end.get()});
}

void Child::start_in_foreground() {
  const SharedStream& out =
      shared_out_.emplace(spec_.stdout_to_stderr ? STDERR_FILENO : STDOUT_FILENO);
  const SharedStream& err = shared_err_.emplace(STDERR_FILENO);
  ChildEnds ends{.out = out.descriptor(),
                 .err = err.descriptor(),
                 .inherited = inherited_descriptors(),
                 .ignores_sigchld = supervisor_.sigchld_was_ignored_};
  Descriptor err_pipe;
  Descriptor out_pipe;
  if (err.needs_copying()) ends.err = (err_pipe = open_pipe(output_pipe_)).get();
  // Streams that share a pipe keep their order only if they share ours too.
  if (out.needs_copying())
    ends.out = out.leads_to_same_place(err) ? ends.err : (out_pipe = open_pipe(stdout_pipe_)).get();
  relay_ = std::make_unique<SignalRelay>();
  watcher_->start(spec_, ends);
  release_descriptors(ends.inherited);
}

void Child::add_tails_of_files() {
  if (!shared_out_->needs_copying() && !shared_out_->leads_to_same_place(*shared_err_)) {
    seen_.stdout_tail = shared_out_->tail_of_file(output_tail_bytes / 2);
    seen_.output.insert(0, seen_.stdout_tail);
  }
  if (!shared_err_->needs_copying())
    seen_.output += seen_.stderr_tail = shared_err_->tail_of_file(output_tail_bytes / 2);
}

Child::~Child() {
  if (!watcher_) return;
  watcher_->kill();
  Watcher::retire(std::move(watcher_));
  kill_marked(mark_, getsid(0));
}

void Child::pause() { watcher_->pause(); }
void Child::resume() { watcher_->resume(); }
void Child::kill() {
  watcher_->kill();
  ended_ = true;
}

void Child::give_up() {
  limit_passed_ = ProcessEnd::Cause::timed_out;
  examine_and_kill();
}

void Child::examine_and_kill() {
  if (spec_.trace)
    seen_.threads = supervisor_.reported_stacks_.of_live(supervisor_, watcher_->pid());
  watcher_->examine_and_kill();
  ended_ = true;
}

bool Child::read_output(Descriptor& pipe) {
  std::array<char, 1 << 16> block;
  const ssize_t count = read(pipe.get(), block.data(), block.size());
  if (count == 0) pipe = Descriptor();
  if (count <= 0) return false;
  const std::string_view text(block.data(), static_cast<std::size_t>(count));
  const auto add_to_tail = [&](std::string& tail) {
    tail += text;
    tail.erase(0, tail.size() - std::min(tail.size(), output_tail_bytes));
  };
  add_to_tail(seen_.output);
  add_to_tail(&pipe == &stdout_pipe_ ? seen_.stdout_tail : seen_.stderr_tail);
  // When our reader has gone, the child must lose its reader too.
  if (spec_.foreground && !(&pipe == &stdout_pipe_ ? shared_out_ : shared_err_)->write(text))
    pipe = Descriptor();
  if (&pipe == &stdout_pipe_ && spec_.keep_stdout) {
    seen_.stdout_cut = seen_.kept_stdout.size() >= max_kept_stdout_bytes;
    if (!seen_.stdout_cut) seen_.kept_stdout += text;
  }
  return true;
}

/// Waits until the child says or does something, or it is time to check its limits.
void Child::poll_once() {
  std::array<pollfd, 4> sources{{{channel_.descriptor(), POLLIN},
                                 {output_pipe_.get(), POLLIN},
                                 {stdout_pipe_.get(), POLLIN},
                                 {watcher_->end_notice(), POLLIN}}};
  const Seconds start = since_boot();
  const bool quiet = poll(sources.data(), sources.size(), limit_interval.count()) == 0;
  const Seconds waited = since_boot() - start;
  const auto& [message, output, kept, end] = sources;
  if (!relay_ && supervisor_.signals_.has_one()) throw Interrupted();
  if (message.revents != 0) channel_.read_more();
  if (output.revents != 0) read_output(output_pipe_);
  if (kept.revents != 0) read_output(stdout_pipe_);
  ended_ = end.revents != 0 && message.revents == 0;

  // A much longer wait means that we were frozen or asleep, and the child with us.
  if (waited > 20 * limit_interval || (quiet && watcher_->is_stopped())) ++supervisor_.suspensions_;
  const Seconds spent = std::min<Seconds>(waited, 5 * limit_interval);
  waited_ += spent;
  since_measuring_ += spent;
  stalled_ = quiet ? stalled_ + spent : Seconds{};
  if (relay_) relay_signals();
  if (end.revents == 0) enforce_limits();
}

void Child::relay_signals() {
  relay_->pass_on(*watcher_);
  const Seconds hung = spec_.time_hung ? spec_.time_hung() : Seconds{};
  const std::optional<Seconds> since_interrupt = relay_->since_interrupt();
  seen_.interrupted = relay_->user_insists() || (since_interrupt && stalled_ > Seconds(5) &&
                                                 hung + 3 * limit_interval > *since_interrupt);
}

void Child::measure_usage() {
  std::vector<pid_t> roots = supervisor_.orphans();
  // While other children run, an orphan cannot be attributed to this one.
  if (const std::lock_guard lock(supervisor_.children_mutex_); supervisor_.children_alive_ > 1)
    roots.clear();
  roots.push_back(watcher_->pid());
  const std::set<pid_t> processes = trees_of(std::move(roots));
  if (spec_.note_modules) {
    for (const pid_t process : processes) seen_.modules.merge(modules_of(process));
  }
  const Usage before = std::exchange(usage_, usage_of(processes));
  if (usage_.reads_and_writes != before.reads_and_writes) stalled_ = {};
  // For a moment after a vfork, two processes have all of one's memory.
  peak_memory_ = std::max(
      peak_memory_, processes.size() == 1 ? usage_.resident_bytes
                                          : std::min(usage_.resident_bytes, before.resident_bytes));
}

void Child::enforce_limits() {
  if (since_measuring_ >= limit_interval) {
    since_measuring_ = {};
    measure_usage();
  }
  if (waited_ > spec_.timeout || seen_.interrupted ||
      (spec_.is_deadlocked && spec_.is_deadlocked())) {
    limit_passed_ = ProcessEnd::Cause::timed_out;
    seen_.stopped = watcher_->is_stopped();
  }
  if (spec_.memory_limit != 0 && peak_memory_ > spec_.memory_limit)
    limit_passed_ = ProcessEnd::Cause::out_of_memory;
  if (!limit_passed_) return;
  examine_and_kill();
}

std::optional<std::string> Child::receive() {
  while (true) {
    if (auto message = channel_.take()) return message;
    if (ended_) return std::nullopt;
    poll_once();
  }
}

/// A runner may hand its results to a process that it does not wait for, as bats does.
void Child::let_writers_finish() {
  constexpr Seconds longest_wait(10);
  for (const Stopwatch clock;
       (output_pipe_.is_open() || stdout_pipe_.is_open()) && clock.elapsed() < longest_wait;) {
    std::array<pollfd, 2> sources{{{output_pipe_.get(), POLLIN}, {stdout_pipe_.get(), POLLIN}}};
    poll(sources.data(), sources.size(), limit_interval.count());
    if (supervisor_.signals_.has_one()) throw Interrupted();
    if (sources[0].revents != 0) read_output(output_pipe_);
    if (sources[1].revents != 0) read_output(stdout_pipe_);
  }
}

ProcessEnd Child::wait() {
  channel_ = protocol::Channel();
  while (!ended_) poll_once();
  if (spec_.may_leave_writers) {
    if (!limit_passed_ && spec_.may_leave_writers()) let_writers_finish();
    watcher_->kill();
  }
  const pid_t pid = watcher_->pid();
  ProcessEnd end = Watcher::retire(std::move(watcher_));
  if (!end.traced) kill_marked(mark_, getsid(0));
  // The loop is bounded, in case a process that we could not find is still writing.
  constexpr int max_reads = 64;
  for (int i = 0; i < max_reads && (read_output(stdout_pipe_) || read_output(output_pipe_)); ++i) {
  }
  if (relay_) {
    add_tails_of_files();
    end.interrupted =
        seen_.interrupted || (relay_->since_interrupt() && is_termination_signal(end.signal));
    if (end.interrupted) limit_passed_ = ProcessEnd::Cause::timed_out;
    relay_.reset();
  }
  if (limit_passed_) {
    end.cause = *limit_passed_;
    end.signal = 0;
  }
  if (!end.traced && spec_.trace) {
    end.threads = is_fault_signal(end.signal)
                      ? supervisor_.reported_stacks_.of_crashed(supervisor_, pid, end.wall)
                      : std::move(seen_.threads);
  }
  end.peak_memory = std::max(end.peak_memory, peak_memory_);
  end.stopped = seen_.stopped;
  end.modules.merge(seen_.modules);
  end.stalled = stalled_;
  end.output = std::move(seen_.output);
  end.kept_stdout = std::move(seen_.kept_stdout);
  end.stdout_cut = seen_.stdout_cut;
  end.stdout_tail = std::move(seen_.stdout_tail);
  end.stderr_tail = std::move(seen_.stderr_tail);
  end.kernel_log = kernel_log_.gpu_faults();
  return end;
}

std::set<std::filesystem::path> Child::modules() const { return modules_of(watcher_->pid()); }

}  // namespace clbench::supervisor
