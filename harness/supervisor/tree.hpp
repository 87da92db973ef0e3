#pragma once

#include <sys/types.h>
#include <cstdint>
#include <set>
#include <vector>

namespace clbench::supervisor {
/// The processes that a thread has started or adopted.
std::vector<pid_t> children_of(pid_t process, pid_t thread);

/// These processes and all their descendants.
std::set<pid_t> trees_of(std::vector<pid_t> roots);

/// What a set of processes uses.
struct Usage {
  std::uint64_t resident_bytes = 0;  ///< a page that several share counts once
  std::uint64_t reads_and_writes = 0;
};

Usage usage_of(const std::set<pid_t>& processes);

}  // namespace clbench::supervisor
