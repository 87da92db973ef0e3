#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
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
  Properties environment;         ///< the whole environment
  std::filesystem::path folder;
  Seconds timeout{60};
  std::uint64_t memory_limit = 0;  ///< in resident bytes; 0 for none
  bool trace = true;
  bool channel = false;
  bool keep_stdout = false;
  /// If this is set, an exit with any other code has its stack taken, as a fatal signal has.
  std::optional<int> clean_exit;
  bool note_modules = false;
  /// Runs the process as if our caller had started it: with our descriptors, terminal, process
  /// group, signal settings and limits. Signals that are sent to us reach it.
  bool foreground = false;
  bool stdout_to_stderr = false;  ///< in the foreground only
  /// Returns how long a foreground process has seemed hung. One that was hung already when it was
  /// interrupted, and then stays silent for five seconds, is ended as at its timeout.
  std::function<Seconds()> time_hung;
  /// Is asked several times a second, and ends the process as at its timeout by returning true.
  std::function<bool()> is_deadlocked;
  /// Chooses the command lines to keep, of the programs that its traced processes start.
  bool (*notes_command)(const std::vector<std::string>& argv) = nullptr;
  /// Is asked when the process has ended. If it returns true, those that it leaves behind get a few
  /// seconds to close its output before they are killed.
  std::function<bool()> may_leave_writers;
};

/// A fault that ended a process which the child had started.
struct HelperFault {
  int signal = 0;
  ThreadStack stack;
  /// The process ran another program than its parent, and nothing was started after it. That is so
  /// under a wrapper script, and not in a death test.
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
  bool interrupted = false;  ///< The user ended a foreground process; that counts as `timed_out`.
  bool stopped = false;      ///< at its timeout, by a signal that was not ours
  Seconds stalled{};         ///< at its timeout, since it last said, read or wrote anything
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
  std::set<std::vector<std::string>> commands;  ///< the first few that `notes_command` chose
};

/// "SIGSEGV" for 11.
std::string signal_name(int signal);

/// Whether a process brings the signal on itself, as it does SIGSEGV and SIGABRT.
bool is_fault_signal(int signal);

/// Whether the signal asks a process to end, as SIGINT and SIGTERM do.
bool is_termination_signal(int signal);

/// The argv that finds a program on the child's own PATH, and exits 127 if there is none.
std::vector<std::string> searched_on_path(const std::vector<std::string>& argv,
                                          const Properties& environment = {});

/// This process's environment.
Properties own_environment();

}  // namespace clbench::supervisor
