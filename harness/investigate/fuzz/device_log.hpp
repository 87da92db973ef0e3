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

  /// Adds the input, and stops the campaign if it is the last of too many errors in a row.
  void add(Unblamed input, std::size_t& errors_in_a_row);
};

/// Returns the seed of a campaign's input. The first is the user's own, so that a finding's seed
/// finds it again at once. The others are unlike those of the next seed, and small enough for any
/// reader of JSON.
std::uint64_t seed_at(std::uint64_t first, std::uint64_t index);

/// A kernel to try, and how many of the diagnostic settings to try it with.
struct Input {
  generator::Kernel kernel;
  std::size_t settings = 0;
};

/// Keeps one device's summary, and steers its campaign away from the bugs that are common there.
/// Any thread may use it.
class DeviceLog {
 public:
  DeviceLog(const FuzzedDevice& device, std::uint64_t first_seed, std::size_t most_kernels)
      : device_(device), first_seed_(first_seed), most_kernels_(most_kernels) {}

  /// Returns the next kernel to try, or nothing once the campaign on this device is over.
  std::optional<Input> next();
  void count_kernel();
  void add(Unblamed unblamed);
  void give_up(std::string why);

  /// Counts a hit on a known bug, unless the kernel is so much smaller than its example that it
  /// should take that one's place. Returns whether it was counted.
  bool count_hit(const std::string& signature, const generator::Kernel& kernel);
  /// Returns the cure of a known bug.
  std::optional<Cure> cure_of(const std::string& signature) const;
  bool knows_a_hang() const;
  /// The constructs without which known bugs go away.
  generator::Constructs suspects() const;

  /// Counts a confirmed finding. Returns whether it is now its bug's example.
  bool add(const Finding& finding);

  DeviceSummary summary() const;

 private:
  const FuzzedDevice& device_;
  const std::uint64_t first_seed_;
  const std::size_t most_kernels_;
  mutable std::mutex mutex_;
  std::uint64_t seeds_ = 0;
  std::size_t drawn_ = 0;
  std::size_t errors_in_a_row_ = 0;
  DeviceSummary summary_;
};

}  // namespace clbench::fuzz
