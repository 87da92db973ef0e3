#include "harness/run/supervisor/supervisor.hpp"

#include <fmt/format.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <algorithm>
#include <thread>
#include "harness/run/supervisor/child.hpp"
#include "harness/run/supervisor/system.hpp"
#include "support/error.hpp"

namespace clbench::supervisor {
namespace {

bool wants_plain_posix() {
  const std::string choice = own_environment()["CLBENCH_SUPERVISOR"];
  if (!choice.empty() && choice != "posix")
    throw InputError(fmt::format("CLBENCH_SUPERVISOR must be posix or empty, not '{}'", choice));
  return !choice.empty();
}

}  // namespace

Supervisor::Supervisor()
    : plain_(wants_plain_posix()),
      inherited_(adopted_processes()),
      warden_(fmt::format("{}={}/", mark_variable, scratch().string()), scratch()) {
  // If our parent ignored this, children would be reaped before we could ask how they ended.
  sigchld_was_ignored_ = std::signal(SIGCHLD, SIG_DFL) == SIG_IGN;
  if (!plain_) adopt_orphans();
}

bool Supervisor::takes_stacks() {
  return reported_stacks_.has_sources() ||
         Child(*this, {.argv = {"/bin/sh", "-c", ":"}, .folder = scratch()}).wait().traced;
}

int Supervisor::suspensions() {
  return signals_.was_continued() ? ++suspensions_ : suspensions_.load();
}

void Supervisor::sleep(std::chrono::milliseconds time) const {
  constexpr std::chrono::milliseconds step{50};
  for (; !signals_.has_one(); time -= step) {
    if (time.count() <= 0) return;
    std::this_thread::sleep_for(std::min(time, step));
  }
  throw Interrupted();
}

std::vector<pid_t> Supervisor::orphans() const {
  if (plain_) return {};
  std::vector<pid_t> adopted = adopted_processes();
  std::erase_if(adopted, [&](pid_t pid) {
    return pid == warden_.pid() || std::ranges::count(inherited_, pid) != 0;
  });
  return adopted;
}

Supervisor::LiveChild::LiveChild(Supervisor& supervisor) : supervisor_(supervisor) {
  const std::lock_guard lock(supervisor_.children_mutex_);
  ++supervisor_.children_alive_;
}

Supervisor::LiveChild::~LiveChild() {
  const std::lock_guard lock(supervisor_.children_mutex_);
  // While any child lives, an orphan may be one that the child still needs.
  if (--supervisor_.children_alive_ > 0) return;
  // Each death can orphan more processes. The loop is bounded, as one may be stuck in the kernel.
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
#ifdef ST_NOEXEC
  struct statvfs mount {};
  if (statvfs(scratch().c_str(), &mount) != 0 || (mount.f_flag & ST_NOEXEC) == 0) return;
  throw InputError(scratch().parent_path().string() +
                   " is mounted noexec, so drivers could not load the kernels that they compile "
                   "there; set TMPDIR to another folder");
#endif
}

std::filesystem::path Supervisor::worker_program(const std::string& name) {
  auto path = own_program().replace_filename(name);
  if (!exists(path)) throw InputError(path.string() + " is missing; it belongs beside bench");
  return path;
}

std::filesystem::path Supervisor::own_library(const std::string& name) {
  const auto folder = own_program().parent_path();
  for (const auto& path : {folder / name, folder.parent_path() / "lib/clbench" / name}) {
    if (exists(path)) return path;
  }
  return {};
}

bool Supervisor::forget_interruption() const { return signals_.drop(); }

}  // namespace clbench::supervisor
