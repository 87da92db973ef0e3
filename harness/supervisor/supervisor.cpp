#include "harness/supervisor/supervisor.hpp"

#include <fmt/format.h>
#include <sys/signalfd.h>
#include <sys/statvfs.h>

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
}

HeldSignals::~HeldSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

Supervisor::Supervisor()
    : scratch_(std::filesystem::absolute(std::filesystem::temp_directory_path())),
      warden_(fmt::format("{}={}/", mark_variable, scratch().string()), scratch()) {
  // If our parent ignored this, children would be reaped before we could ask how they ended.
  std::signal(SIGCHLD, SIG_DFL);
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

}  // namespace clbench::supervisor
