#pragma once

#include <mutex>

#include "harness/investigate/fuzz/constructs.hpp"
#include "harness/investigate/sequences/coverage.hpp"
#include "results/signature/signature.hpp"

namespace clbench::fuzz {

/// One bug on one device, with the smallest input that has been confirmed to show it.
struct Finding {
  signatures::Signature signature;
  Cure cure;
  std::uint64_t seed = 0;
  generator::Kernel kernel;  ///< empty for a sequence, whose calls are the plan of its result
  Result result;
  std::size_t hits = 1;  ///< the inputs that have failed so
};

/// Why an input that did not pass blames no driver.
enum class UnblamedReason {
  disputed,     ///< Oclgrind disagrees with the generator
  unrefereed,   ///< Oclgrind could not run it
  unconfirmed,  ///< it passes in a process of its own
  switched,     ///< it fails only with a workaround on
  error,        ///< the host's trouble, or ours
  unsupported,  ///< the driver refused a call, as the specification allows
};

struct Unblamed {
  UnblamedReason reason{};
  std::uint64_t seed = 0;
  std::string detail;
};

/// What the campaign on one device has come to.
struct DeviceSummary {
  std::size_t inputs = 0;  ///< the kernels or sequences that ran
  std::size_t calls = 0;   ///< of all those sequences
  std::vector<sequences::Coverage::Share> coverage;
  std::vector<Finding> findings;
  std::vector<Unblamed> unblamed;
  std::string stopped;  ///< why the campaign there ended early; else empty
};

/// Returns the seed of a campaign's input. The first is the user's own, so that a finding's seed
/// finds it again at once. The others are unlike those of the next seed, and small enough for any
/// reader of JSON.
std::uint64_t seed_at(std::uint64_t first, std::uint64_t index);

/// Keeps one device's summary, for a search of either kind. Any thread may use it.
class SearchLog {
 public:
  /// Adds the input, and stops the search if it is the last of too many errors in a row.
  void add(Unblamed input);
  void give_up(std::string why);
  DeviceSummary summary() const;

 protected:
  /// Counts an input that ran. The caller holds the mutex.
  void count_input();

  mutable std::mutex mutex_;
  DeviceSummary summary_;

 private:
  std::size_t errors_in_a_row_ = 0;
};

}  // namespace clbench::fuzz
