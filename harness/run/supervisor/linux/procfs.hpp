#pragma once

// What Linux says of live processes. One that has gone gives empty answers.

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace clbench::supervisor {

/// The content of a file of /proc or /sys, trimmed; empty where this system has none.
std::string system_file(const std::filesystem::path& path);

/// The content of /proc/PID/`name`.
std::string proc_file(pid_t pid, std::string_view name);

/// The value after `key:` in a file of such lines, as /proc/PID/status and /proc/cpuinfo are.
std::string field_of(std::string_view text, std::string_view key);

/// The process that a thread belongs to.
pid_t process_of(pid_t thread);
bool is_on_cpu(pid_t thread);
/// Whether a stopped thread is the one that asked for its process to exit.
bool called_exit(pid_t thread);
std::uint64_t resident_bytes(pid_t pid);
std::uint64_t peak_resident_bytes(pid_t pid);

struct Mapping {
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  bool executable = false;
  std::string path;  ///< empty for anonymous memory
};
std::vector<Mapping> mappings_of(pid_t pid);

}  // namespace clbench::supervisor
