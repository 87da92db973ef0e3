#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "results/failure.hpp"
#include "results/target.hpp"
#include "support/stopwatch.hpp"

namespace clbench::supervisor {

/// What to start, and within which limits.
struct ProcessSpec {
  std::vector<std::string> argv;  ///< the first is a path; PATH is not searched
  Properties environment;         ///< all of it
  std::filesystem::path folder;
  Seconds timeout{60};
  std::uint64_t memory_limit = 0;  ///< in resident bytes; 0 for none
  bool trace = true;
  bool channel = false;
  bool keep_stdout = false;
  /// If set, an exit with any other code is unwound as a fatal signal is.
  std::optional<int> clean_exit;
  bool note_modules = false;
  /// If set, it has our stdin, its stderr is copied to ours, and its stdout to this descriptor.
  std::optional<int> echo_stdout;
};

/// A fault that ended a process which the child had started.
struct HelperFault {
  int signal = 0;
  ThreadStack stack;
  /// It ran another program than its parent, and nothing was started after it: as under a wrapper,
  /// and unlike in a death test.
  bool wrapped = false;
};

/// How a child ended.
struct ProcessEnd {
  enum class Cause { exited, signalled, timed_out, out_of_memory };
  Cause cause = Cause::exited;
  int exit_code = 0;
  int signal = 0;
  std::vector<HelperFault> helper_faults;  ///< the last few, if traced
  std::set<int> fatal_signals;  ///< all that ended a process of its own before it did, if traced
  bool traced = false;
  bool unkillable = false;
  bool stopped = false;              ///< at its timeout, by a signal that was not ours
  Seconds stalled{};                 ///< at its timeout, since it last said, read or wrote anything
  std::vector<ThreadStack> threads;  ///< the one that ended it; at a limit, every one
  std::string output;                ///< the tail of stdout and stderr
  std::string kept_stdout;
  bool stdout_cut = false;  ///< there was too much to keep
  std::string stdout_tail;
  std::string stderr_tail;
  std::string kernel_log;
  Seconds wall{};
  std::uint64_t peak_memory = 0;  ///< in resident bytes; 0 if it was never seen
  /// If asked for, the files whose code its processes were seen to hold. Untraced, a process that
  /// lives under a tenth of a second may go unseen.
  std::set<std::filesystem::path> modules;
};

/// "SIGSEGV" for 11.
std::string signal_name(int signal);

/// Whether a process brings the signal on itself, as it does SIGSEGV and SIGABRT.
bool is_fault_signal(int signal);

/// The argv that finds a program on the child's own PATH, and exits 127 if there is none.
std::vector<std::string> searched_on_path(const std::vector<std::string>& argv,
                                          const Properties& environment = {});

/// This process's environment.
Properties own_environment();

}  // namespace clbench::supervisor
