#include "harness/supervisor/tree.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <filesystem>
#include <iterator>
#include <sstream>
#include <string>
#include "harness/supervisor/procfs.hpp"
#include "support/text.hpp"

namespace clbench::supervisor {
std::vector<pid_t> children_of(pid_t process, pid_t thread) {
  std::istringstream listed(proc_file(process, fmt::format("task/{}/children", thread)));
  return {std::istream_iterator<pid_t>(listed), {}};
}

std::set<pid_t> trees_of(std::vector<pid_t> roots) {
  std::set<pid_t> found;
  while (!roots.empty()) {
    const pid_t process = roots.back();
    roots.pop_back();
    if (process <= 0 || !found.insert(process).second) continue;
    std::error_code gone;
    for (std::filesystem::directory_iterator thread(fmt::format("/proc/{}/task", process), gone),
         end;
         thread != end; thread.increment(gone)) {
      std::ranges::copy(children_of(process, std::stoi(thread->path().filename())),
                        std::back_inserter(roots));
    }
  }
  return found;
}

Usage usage_of(const std::set<pid_t>& processes) {
  const auto number = [](const std::string& text, const char* key) {
    return std::strtoull(field_of(text, key).c_str(), nullptr, 10);
  };
  Usage usage;
  for (const pid_t process : processes) {
    // Shares of pages are costly to count, so only where they can matter.
    usage.resident_bytes += processes.size() == 1
                                ? resident_bytes(process)
                                : number(proc_file(process, "smaps_rollup"), "Pss") << 10;
    const std::string calls = proc_file(process, "io");
    usage.reads_and_writes += number(calls, "syscr") + number(calls, "syscw");
  }
  return usage;
}

}  // namespace clbench::supervisor
