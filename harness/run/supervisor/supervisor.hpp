#pragma once

#include <atomic>
#include <csignal>
#include <filesystem>
#include <stdexcept>

#include <chrono>
#include <mutex>
#include <vector>
#include "harness/run/supervisor/held_signals.hpp"
#include "harness/run/supervisor/reported_stacks.hpp"
#include "harness/run/supervisor/warden.hpp"
#include "support/file.hpp"

namespace clbench::supervisor {

/// The user asked us to stop. The signal itself ends the process when the Supervisor goes.
class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

/// What all children of one `bench` share. Make it before any thread; any thread may then use it.
class Supervisor {
 public:
  /// CLBENCH_SUPERVISOR=posix has it do without what only Linux offers, as it does on macOS.
  Supervisor();

  /// Returns a private folder that is removed when this process ends, however that happens.
  const std::filesystem::path& scratch() const { return scratch_.path(); }
  /// Throws InputError if no program may run from the scratch folder, as drivers' kernels do.
  void require_executable_scratch() const;
  /// The path of a worker, which stands beside this program. Throws InputError if not.
  static std::filesystem::path worker_program(const std::string& name);

  /// The path of a library that is built and installed with this program; empty if it is absent.
  static std::filesystem::path own_library(const std::string& name);

  /// Takes back the signal that caused an Interrupted, so that it does not end this process.
  /// Returns whether there was one.
  bool forget_interruption() const;
  /// Whether crashes and hangs can have stacks. It starts a child to find out.
  bool takes_stacks();

  /// Changes whenever this process, a child or the machine has been suspended. Times that were
  /// taken across such a change mean nothing.
  int suspensions();

  /// Throws Interrupted.
  void sleep(std::chrono::milliseconds time) const;

 private:
  friend class Child;

  /// A child's environment holds this, with a value that starts with the scratch folder's path.
  /// Its own children inherit it, so they can be found even where they cannot be traced.
  static constexpr const char* mark_variable = "CLBENCH_CHILD";

  /// Counts a child as alive. When the last one is destroyed, every orphan is killed.
  class LiveChild {
   public:
    explicit LiveChild(Supervisor& supervisor);
    ~LiveChild();
    LiveChild(const LiveChild&) = delete;
    LiveChild& operator=(const LiveChild&) = delete;

   private:
    Supervisor& supervisor_;
  };

  /// Returns the descendants whose parents have died, such as daemons, which we adopt.
  std::vector<pid_t> orphans() const;

  bool plain_;
  bool sigchld_was_ignored_ = false;
  ReportedStacks reported_stacks_;
  std::vector<pid_t> inherited_;  ///< children of a shell that has become us, such as its `tee`
  HeldSignals signals_;
  TemporaryFolder scratch_;
  Warden warden_;
  std::atomic<int> children_started_ = 0;
  std::atomic<int> suspensions_ = 0;
  std::mutex children_mutex_;
  int children_alive_ = 0;
};

}  // namespace clbench::supervisor
