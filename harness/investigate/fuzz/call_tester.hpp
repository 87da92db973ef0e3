#pragma once

#include "harness/investigate/fuzz/tester.hpp"
#include "support/file.hpp"

namespace clbench::fuzz {

/// How long a command that a user event holds is given to start wrongly, in milliseconds.
enum class Patience : std::uint32_t { searching = 2, shrinking = 15, confirming = 50 };

/// Returns the sequence's calls with the model's probes among them.
trace::Trace probed(trace::Trace calls, Patience patience);

/// Runs traces on one device. One thread may use it.
class CallTester {
 public:
  CallTester(jobs::RunContext& context, const FuzzedDevice& device,
             const drivers::ChildLimits& limits);

  const FuzzedDevice& device() const { return device_; }
  /// For new processes with empty kernel caches.
  jobs::Runner& alone() { return alone_; }

  /// Runs the trace in a warm worker, with a part of the time. Returns nothing for a pass.
  /// `expects_hang` leaves even less, since each hang then costs all of it.
  std::optional<Failure> try_warm(const trace::Trace& calls, bool expects_hang = false);

  /// Forgets the warm workers' compiled kernels, which one that was killed may have left damaged.
  void empty_cache();

 private:
  const FuzzedDevice& device_;
  drivers::ChildLimits limits_;
  jobs::Runner alone_;
  std::optional<TemporaryFolder> cache_;
  std::optional<jobs::Runner> warm_;
};

}  // namespace clbench::fuzz
