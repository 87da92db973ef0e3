#include "harness/run/supervisor/tree.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "harness/run/supervisor/system.hpp"

namespace clbench::supervisor {
namespace {

bool kill_marked_once(const std::string& entry_start, pid_t shared_session) {
  bool found = false;
  for (const pid_t pid : all_processes()) {
    if (environment_of(pid).find(entry_start) == std::string::npos) continue;
    const pid_t group = getpgid(pid);
    found |= group > 1 && kill(getsid(pid) == shared_session ? pid : -group, SIGKILL) == 0;
  }
  return found;
}

}  // namespace

std::set<pid_t> trees_of(std::vector<pid_t> roots) {
  std::set<pid_t> found;
  while (!roots.empty()) {
    const pid_t process = roots.back();
    roots.pop_back();
    if (process > 0 && found.insert(process).second)
      std::ranges::copy(children_of(process), std::back_inserter(roots));
  }
  return found;
}

void kill_marked(std::string_view mark, pid_t shared_session) {
  // A process may fork while the list is read, so read it until it comes back empty.
  constexpr int max_passes = 100;
  const std::string entry_start = '\0' + std::string(mark);
  for (int pass = 0; pass < max_passes && kill_marked_once(entry_start, shared_session); ++pass)
    usleep(1000);
}

}  // namespace clbench::supervisor
