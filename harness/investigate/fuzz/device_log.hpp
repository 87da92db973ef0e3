#pragma once

#include "harness/investigate/fuzz/search_log.hpp"

namespace clbench::fuzz {

/// A kernel to try, and how many of the diagnostic settings to try it with.
struct Input {
  generator::Kernel kernel;
  std::size_t settings = 0;
};

/// Steers the search for kernels on one device away from the bugs that are common there.
class DeviceLog : public SearchLog {
 public:
  DeviceLog(const FuzzedDevice& device, std::uint64_t first_seed, std::size_t most_kernels)
      : device_(device), first_seed_(first_seed), most_kernels_(most_kernels) {}

  /// Returns the next kernel to try, or nothing once the campaign on this device is over.
  std::optional<Input> next();
  void count_kernel();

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
  using SearchLog::add;

 private:
  const FuzzedDevice& device_;
  const std::uint64_t first_seed_;
  const std::size_t most_kernels_;
  std::uint64_t seeds_ = 0;
  std::size_t drawn_ = 0;
};

}  // namespace clbench::fuzz
