#include "harness/run/supervisor/watcher.hpp"

#include <sys/wait.h>

#include <csignal>
#include <future>

namespace clbench::supervisor {

void Watcher::start(const ProcessSpec& spec, const ChildEnds& ends) {
  spares_descendants_ = spec.may_leave_writers != nullptr;
  std::packaged_task<void()> begin([&] {
    started_ = std::chrono::steady_clock::now();
    pid_ = launch(spec, ends);
  });
  std::future<void> begun = begin.get_future();
  thread_ = std::thread([this, task = std::move(begin)]() mutable {
    task();
    watch();
  });
  begun.wait();
  if (pid_ == 0) thread_.join();
  begun.get();
}

pid_t Watcher::wait_for_change(int& status) {
  // To waitpid, 0 would mean any child, and once it is reaped its id may be another's.
  errno = ECHILD;
  return pid_ == 0 || exited_ ? -1 : waitpid(pid_, &status, WUNTRACED | WCONTINUED);
}

void Watcher::watch() {
  while (true) {
    int status = 0;
    const pid_t thread = wait_for_change(status);
    if (thread < 0 && errno == EINTR) continue;
    const std::lock_guard lock(mutex_);
    if (thread < 0) {
      all_reaped_ = true;
      changed_.notify_all();
      return;
    }
    if (WIFCONTINUED(status)) {
      if (thread == pid_) stopped_ = false;
    } else if (WIFSTOPPED(status)) {
      on_stop(thread, status);
    } else {
      on_end(thread, status);
    }
  }
}

void Watcher::on_stop(pid_t /*thread*/, int /*status*/) {
  stopped_ = true;
  changed_.notify_all();
}

void Watcher::on_end(pid_t thread, int status) {
  if (WIFSIGNALED(status) && !exited_) end_.fatal_signals.insert(WTERMSIG(status));
  if (thread == pid_) {
    end_.wall = std::chrono::steady_clock::now() - started_;
    if (WIFSIGNALED(status)) {
      end_.cause = ProcessEnd::Cause::signalled;
      if (end_.signal != WTERMSIG(status)) end_.threads.clear();
      end_.signal = WTERMSIG(status);
    } else {
      end_.exit_code = WEXITSTATUS(status);
    }
    exited_ = true;
    if (!spares_descendants_) kill_descendants();
    [[maybe_unused]] const ssize_t written = write(end_notice_.writing.get(), ".", 1);
  }
  changed_.notify_all();
}

void Watcher::kill_descendants() {
  signal_all(SIGKILL);
  ended_ = true;
}

void Watcher::signal_all(int signal) {
  if (ended_) return;  // The id may be another process's by now.
  // A foreground process leads no group.
  if (::kill(-pid_, signal) != 0 && !exited_) ::kill(pid_, signal);
}

void Watcher::signal_unless_received(int signal, std::chrono::steady_clock::time_point since) {
  const std::lock_guard lock(mutex_);
  const auto last = received_.find(signal);
  if (!exited_ && (last == received_.end() || last->second < since)) ::kill(pid_, signal);
}

void Watcher::pause() {
  std::unique_lock lock(mutex_);
  stopped_ = false;
  signal_all(SIGSTOP);
  changed_.wait_for(lock, longest_stop, [&] { return stopped_ || exited_; });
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

void Watcher::kill() {
  const std::lock_guard lock(mutex_);
  spares_descendants_ = false;
  exited_ ? kill_descendants() : signal_all(SIGKILL);
}

ProcessEnd Watcher::retire(std::unique_ptr<Watcher> watcher) {
  std::unique_lock lock(watcher->mutex_);
  const bool gone =
      watcher->changed_.wait_for(lock, longest_stop, [&] { return watcher->all_reaped_; });
  ProcessEnd end = watcher->all_seen();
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
