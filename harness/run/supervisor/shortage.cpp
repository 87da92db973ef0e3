#include "harness/run/supervisor/shortage.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <algorithm>
#include <array>
#include <cstdint>
#include <future>
#include <system_error>
#include <thread>
#include <vector>
#include "harness/run/supervisor/system.hpp"
#include "support/descriptor.hpp"

namespace clbench::supervisor {
namespace {

// The child has gone, and given back what it took. So each test asks for as much room as a driver
// needs, and not for the last byte.

rlim_t limit_on(decltype(RLIMIT_AS) resource) {
  rlimit limit{};
  getrlimit(resource, &limit);
  return limit.rlim_cur;
}

std::string disk_shortage(const std::filesystem::path& folder) {
  constexpr std::uint64_t least_bytes = 4 << 20;
  constexpr std::uint64_t least_files = 64;
  struct statvfs disk {};
  if (statvfs(folder.c_str(), &disk) != 0) return "the case's folder in TMPDIR was removed";
  if (disk.f_blocks != 0 && disk.f_bavail * disk.f_frsize < least_bytes)
    return "the disk that holds TMPDIR is full";
  if (disk.f_files != 0 && disk.f_favail < least_files)
    return "the disk that holds TMPDIR has no inodes left";
  return limit_on(RLIMIT_FSIZE) < least_bytes ? "the size of files is limited (ulimit -f)" : "";
}

/// Starting threads tests every limit at once: the user's, the cgroup's and the system's.
bool can_start_threads() {
  const unsigned wanted = 8 + 2 * std::thread::hardware_concurrency();
  std::vector<std::jthread> threads;
  std::promise<void> done;  // Destroying it wakes the threads before they are joined.
  try {
    const std::shared_future<void> waited = done.get_future().share();
    while (threads.size() < wanted) threads.emplace_back([waited] { waited.wait(); });
  } catch (const std::system_error&) {
    return false;
  }
  return true;
}

std::string memory_shortage(const Failure& failure) {
  constexpr std::uint64_t least_free = 128 << 20;
  constexpr rlim_t least_address_space = rlim_t{2} << 30;
  const rlim_t space = std::min(limit_on(RLIMIT_AS), limit_on(RLIMIT_DATA));
  const bool complained = std::ranges::any_of(
      std::array{"bad_alloc", "MemoryError", "of memory", "allocate", "_MEMORY", "_ALLOCATION_"},
      [&](const char* words) {
        return (failure.api_error + failure.output + failure.build_log).find(words) !=
               std::string::npos;
      });
  if (space < least_address_space || (space != RLIM_INFINITY && complained)) {
    return fmt::format("memory is limited to {} MB (ulimit -v or -d)", space >> 20);
  }
  return free_memory().value_or(least_free) < least_free ? "the host has no memory left" : "";
}

}  // namespace

std::string host_shortage(const Failure& failure, const std::filesystem::path& folder) {
  // No driver sends these signals to itself.
  if (failure.signal == "SIGKILL")
    return "the process was killed from outside, as the system does when memory runs out";
  if (failure.signal == "SIGXCPU") return "processor time is limited (ulimit -t)";
  if (failure.signal == "SIGXFSZ") return "the size of files is limited (ulimit -f)";
  constexpr rlim_t least_descriptors = 64;
  if (limit_on(RLIMIT_NOFILE) < least_descriptors ||
      !Descriptor(open("/dev/null", O_RDONLY | O_CLOEXEC)).is_open()) {
    return "the host allows too few open files (ulimit -n)";
  }
  if (std::string cause = disk_shortage(folder); !cause.empty()) return cause;
  if (std::string cause = memory_shortage(failure); !cause.empty()) return cause;
  return can_start_threads()
             ? ""
             : "the host allows too few processes and threads (ulimit -u, or pids.max)";
}

}  // namespace clbench::supervisor
