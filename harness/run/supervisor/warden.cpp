#include "harness/run/supervisor/warden.hpp"

#include <fcntl.h>
#include <sys/wait.h>

#include <csignal>

#include "harness/run/supervisor/system.hpp"
#include "harness/run/supervisor/tree.hpp"
#include "support/file.hpp"

namespace clbench::supervisor {
namespace {

[[noreturn]] void clean_up_after_parent(int lifeline, const std::string& mark,
                                        const std::filesystem::path& folder) {
  const pid_t parents_session = getsid(0);
  // A new session and name put the warden out of reach of whatever kills its parent by those.
  setsid();
  name_this_process("cl-warden");
  dup2(lifeline, STDIN_FILENO);
  close_from(STDOUT_FILENO);
  char nothing = 0;
  while (read(STDIN_FILENO, &nothing, 1) < 0 && errno == EINTR) {
  }
  kill_marked(mark, parents_session);
  remove_tree(folder);
  _exit(0);
}

}  // namespace

Warden::Warden(const std::string& mark, const std::filesystem::path& folder) {
  auto [far_end, near_end] = PipeEnds();
  lifeline_ = std::move(near_end);
  pid_ = checked(fork(), "fork");
  if (pid_ == 0) clean_up_after_parent(far_end.get(), mark, folder);
}

Warden::~Warden() {
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

}  // namespace clbench::supervisor
