#pragma once

// All that the supervisor needs beyond POSIX. linux/ and macos/ each define it. A process that has
// gone gives empty answers.

#include <sys/types.h>

#include <memory>

#include "harness/run/supervisor/process.hpp"

namespace clbench::supervisor {

class Watcher;

// Stacks

/// Returns a watcher that follows a child and its descendants, or null if this system has none.
std::unique_ptr<Watcher> new_tracer();

/// Where stacks come from with no tracer. Each is empty if this system has none.
struct StackSources {
  std::filesystem::path crash_reports;  ///< the folder in which .ips files appear
  std::filesystem::path sampler;        ///< `sample`
};
StackSources system_stack_sources();

// Memory

/// What a set of processes uses.
struct Usage {
  std::uint64_t resident_bytes = 0;  ///< a page that several share counts once
  std::uint64_t reads_and_writes = 0;
};
Usage usage_of(const std::set<pid_t>& processes);

/// Returns the bytes that can be allocated without swapping, if that can be read.
std::optional<std::uint64_t> free_memory();

// Libraries

/// The files whose code the process has loaded.
std::set<std::filesystem::path> modules_of(pid_t pid);

/// A library's build id in hexadecimal; empty if it has none.
std::string build_id_of(const std::filesystem::path& file);

/// Whether a library defines the function for others to call.
bool exports(const std::filesystem::path& file, std::string_view function);

// The host

std::filesystem::path own_program();

/// Unlike the steady clock, this clock runs while the machine sleeps.
Seconds since_boot();

std::vector<pid_t> all_processes();
std::vector<pid_t> children_of(pid_t process);

/// Returns the process's variables, each after a zero byte.
std::string environment_of(pid_t process);

/// Has the orphans of our descendants become our children, where the system can.
void adopt_orphans();
/// Returns the adopted orphans, and the children that our first thread has started or inherited.
std::vector<pid_t> adopted_processes();

// These are safe between a fork and an exec.

void close_from(int descriptor);
/// Makes the next exec stop for a tracer, unless tracing is forbidden.
void request_tracing();
/// Has the kernel kill this process, and not its parent, when memory runs out.
void die_first_when_memory_runs_out();
void name_this_process(const char* name);

}  // namespace clbench::supervisor
