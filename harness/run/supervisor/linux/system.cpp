#include "harness/run/supervisor/system.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <sstream>

#include "harness/run/supervisor/linux/procfs.hpp"

namespace clbench::supervisor {
namespace {

std::vector<pid_t> children_of_thread(pid_t process, pid_t thread) {
  std::istringstream listed(proc_file(process, fmt::format("task/{}/children", thread)));
  return {std::istream_iterator<pid_t>(listed), {}};
}

std::vector<pid_t> numbered_entries(const std::filesystem::path& folder) {
  std::vector<pid_t> numbers;
  std::error_code gone;
  for (std::filesystem::directory_iterator entry(folder, gone), end; entry != end;
       entry.increment(gone)) {
    if (const pid_t number = std::atoi(entry->path().filename().c_str())) numbers.push_back(number);
  }
  return numbers;
}

}  // namespace

StackSources system_stack_sources() { return {}; }

Usage usage_of(const std::set<pid_t>& processes) {
  const auto number = [](const std::string& text, const char* key) {
    return std::strtoull(field_of(text, key).c_str(), nullptr, 10);
  };
  std::uint64_t largest = 0;
  std::uint64_t sum = 0;
  pid_t largest_process = 0;
  for (const pid_t process : processes) {
    const std::uint64_t bytes = resident_bytes(process);
    sum += bytes;
    if (bytes > largest) largest = bytes, largest_process = process;
  }
  // Shares of pages are costly to count in a large process. Beside small ones, such as a driver's
  // linker, it is given all of its pages, and they are given those that they have to themselves.
  const bool has_one_large = sum - largest <= largest / 4;
  Usage usage{.resident_bytes = has_one_large ? largest : 0};
  for (const pid_t process : processes) {
    if (!has_one_large || process != largest_process) {
      const std::string pages = proc_file(process, "smaps_rollup");
      usage.resident_bytes +=
          (has_one_large ? number(pages, "Private_Clean") + number(pages, "Private_Dirty")
                         : number(pages, "Pss"))
          << 10;
    }
    const std::string calls = proc_file(process, "io");
    usage.reads_and_writes += number(calls, "syscr") + number(calls, "syscw");
  }
  return usage;
}

std::optional<std::uint64_t> free_memory() {
  const std::string available = field_of(system_file("/proc/meminfo"), "MemAvailable");
  if (available.empty()) return std::nullopt;
  return std::stoull(available) << 10;
}

std::set<std::filesystem::path> modules_of(pid_t pid) {
  std::set<std::filesystem::path> files;
  for (const Mapping& mapping : mappings_of(pid)) {
    if (mapping.executable && mapping.path.starts_with('/')) files.insert(mapping.path);
  }
  return files;
}

std::filesystem::path own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

Seconds since_boot() {
  timespec now{};
  clock_gettime(CLOCK_BOOTTIME, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

std::vector<pid_t> all_processes() { return numbered_entries("/proc"); }

std::vector<pid_t> children_of(pid_t process) {
  std::vector<pid_t> children;
  for (const pid_t thread : numbered_entries(fmt::format("/proc/{}/task", process)))
    std::ranges::copy(children_of_thread(process, thread), std::back_inserter(children));
  return children;
}

std::string environment_of(pid_t process) { return '\0' + proc_file(process, "environ"); }

void adopt_orphans() { prctl(PR_SET_CHILD_SUBREAPER, 1); }

// Children belong to their watchers' threads, and orphans to the first.
std::vector<pid_t> adopted_processes() { return children_of_thread(getpid(), getpid()); }

#if __GLIBC_PREREQ(2, 34)
void close_from(int descriptor) { closefrom(descriptor); }
#else
// The limit on descriptors may be a billion, so only open ones are closed. readdir would allocate.
void close_from(int descriptor) {
  const int folder = open("/proc/self/fd", O_RDONLY | O_DIRECTORY);
  alignas(dirent64) char entries[4096];
  for (long bytes = 0; (bytes = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0;) {
    for (long at = 0; at < bytes;) {
      const auto* entry = reinterpret_cast<const dirent64*>(entries + at);
      const int number = entry->d_name[0] == '.' ? -1 : std::atoi(entry->d_name);
      if (number >= descriptor && number != folder) close(number);
      at += entry->d_reclen;
    }
  }
  close(folder);
}
#endif

void request_tracing() { ptrace(PTRACE_TRACEME, 0, nullptr, nullptr); }

void die_first_when_memory_runs_out() {
  const int score = open("/proc/self/oom_score_adj", O_WRONLY);
  [[maybe_unused]] const ssize_t written = write(score, "1000", 4);
  close(score);
}

void name_this_process(const char* name) { prctl(PR_SET_NAME, name); }

}  // namespace clbench::supervisor
