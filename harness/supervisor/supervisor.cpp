#include "harness/supervisor/supervisor.hpp"

#include <fmt/format.h>
#include <sys/signalfd.h>
#include <sys/statvfs.h>

#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <algorithm>
#include "harness/supervisor/child.hpp"
#include "harness/supervisor/tree.hpp"
#include "support/error.hpp"

namespace clbench::supervisor {

HeldSignals::HeldSignals() {
  sigset_t held;
  sigemptyset(&held);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&held, signal);  // as under nohup
  }
  notice_ = Descriptor(checked(signalfd(-1, &held, SFD_CLOEXEC), "signalfd"));
  pthread_sigmask(SIG_BLOCK, &held, &before_);
  sigemptyset(&held);
  sigaddset(&held, SIGCONT);
  continued_ = Descriptor(checked(signalfd(-1, &held, SFD_CLOEXEC | SFD_NONBLOCK), "signalfd"));
  pthread_sigmask(SIG_BLOCK, &held, nullptr);
}

bool HeldSignals::was_continued() const {
  signalfd_siginfo signal{};
  return read(continued_.get(), &signal, sizeof signal) > 0;
}

HeldSignals::~HeldSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

Supervisor::Supervisor()
    : inherited_(children_of(getpid(), getpid())),
      warden_(fmt::format("{}={}/", mark_variable, scratch().string()), scratch()) {
  // If our parent ignored this, children would be reaped before we could ask how they ended.
  std::signal(SIGCHLD, SIG_DFL);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

bool Supervisor::may_trace() {
  return Child(*this, {.argv = {"/bin/sh", "-c", ":"}, .folder = scratch()}).wait().traced;
}

int Supervisor::suspensions() {
  return signals_.was_continued() ? ++suspensions_ : suspensions_.load();
}

void Supervisor::sleep(std::chrono::milliseconds time) const {
  pollfd interruption{signals_.notice(), POLLIN};
  if (poll(&interruption, 1, static_cast<int>(time.count())) > 0) throw Interrupted();
}

std::vector<pid_t> Supervisor::orphans() const {
  // Children belong to their watchers' threads, and orphans to the first.
  std::vector<pid_t> adopted = children_of(getpid(), getpid());
  std::erase_if(adopted, [&](pid_t pid) {
    return pid == warden_.pid() || std::ranges::count(inherited_, pid) != 0;
  });
  return adopted;
}

Supervisor::Presence::Presence(Supervisor& supervisor) : supervisor_(supervisor) {
  const std::lock_guard lock(supervisor_.children_mutex_);
  ++supervisor_.children_alive_;
}

Supervisor::Presence::~Presence() {
  const std::lock_guard lock(supervisor_.children_mutex_);
  // Until then, an orphan may be one that a live child still needs.
  if (--supervisor_.children_alive_ > 0) return;
  // Bounded, for one that is stuck in the kernel. Each death can orphan more.
  constexpr int max_passes = 100;
  for (int pass = 0; pass < max_passes; ++pass) {
    const std::vector<pid_t> orphans = supervisor_.orphans();
    if (orphans.empty()) return;
    for (const pid_t pid : orphans) kill(pid, SIGKILL);
    usleep(1000);
    for (const pid_t pid : orphans) waitpid(pid, nullptr, WNOHANG);
  }
}

void Supervisor::require_executable_scratch() const {
  struct statvfs mount {};
  if (statvfs(scratch().c_str(), &mount) != 0 || (mount.f_flag & ST_NOEXEC) == 0) return;
  throw InputError(scratch().parent_path().string() +
                   " is mounted noexec, so drivers could not load the kernels that they compile "
                   "there; set TMPDIR to another folder");
}

std::filesystem::path Supervisor::worker_program() {
  auto path = std::filesystem::read_symlink("/proc/self/exe").replace_filename("bench-worker");
  if (!exists(path)) throw InputError(path.string() + " is missing; it belongs beside bench");
  return path;
}

std::filesystem::path Supervisor::own_library(const std::string& name) {
  const auto folder = worker_program().parent_path();
  for (const auto& path : {folder / name, folder.parent_path() / "lib/clbench" / name}) {
    if (exists(path)) return path;
  }
  return {};
}

bool Supervisor::forget_interruption() const {
  pollfd waiting{signals_.notice(), POLLIN};
  signalfd_siginfo signal{};
  bool any = false;
  while (poll(&waiting, 1, 0) > 0 && read(waiting.fd, &signal, sizeof signal) > 0) any = true;
  return any;
}

}  // namespace clbench::supervisor
