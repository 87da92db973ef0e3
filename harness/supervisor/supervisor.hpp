#pragma once

#include <atomic>
#include <csignal>
#include <filesystem>
#include <stdexcept>

#include "harness/supervisor/warden.hpp"
#include "support/file.hpp"

namespace clbench::supervisor {

/// The user asked us to stop. The signal itself ends the process when the Supervisor goes.
class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

/// Holds back SIGINT, SIGTERM and SIGHUP for as long as it lives.
class HeldSignals {
 public:
  HeldSignals();
  ~HeldSignals();
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;

  /// Readable while one is waiting.
  int notice() const { return notice_.get(); }

 private:
  sigset_t before_{};
  Descriptor notice_;
};

/// What all children of one `bench` share. Make it before any thread; any thread may then use it.
class Supervisor {
 public:
  Supervisor();

  /// A private folder that goes when we do, however that happens.
  const std::filesystem::path& scratch() const { return scratch_.path(); }
  /// Throws InputError if no program may run from the scratch folder, as drivers' kernels do.
  void require_executable_scratch() const;
  /// The path of `bench-worker`, which stands beside this program. Throws InputError if not.
  static std::filesystem::path worker_program();
  /// Whether a child that was to be traced could not be.
  bool tracing_refused() const { return tracing_refused_; }

 private:
  friend class Child;

  /// A child's environment holds this, with a value that starts with the scratch folder's path.
  /// Its own children inherit it, so they can be found even where they cannot be traced.
  static constexpr const char* mark_variable = "CLBENCH_CHILD";

  HeldSignals signals_;
  TemporaryFolder scratch_;
  Warden warden_;
  std::atomic<int> children_started_ = 0;
  std::atomic<bool> tracing_refused_ = false;
};

}  // namespace clbench::supervisor
