#pragma once

#include "harness/investigate/fuzz/ledger.hpp"

namespace clbench::fuzz {

struct HuntOptions {
  std::uint64_t seed = 0;
  Seconds time{};
  std::size_t most_kernels = 0;  ///< on each ground
  std::size_t threads = 1;
  drivers::ChildLimits limits;
  Policy policy;
};

/// Only one of these is called at a time.
struct HuntListener {
  /// A bug's first example, and each smaller one.
  std::function<void(const Finding&)> found;
  std::function<void(const std::vector<Tally>&, Seconds elapsed)> progress;
};

/// Tries kernels until the time is up, the kernels are done or the user interrupts, and shares the
/// time evenly among the grounds. A failure that is being examined then is examined to the end,
/// unless the user interrupted. Returns a tally for each ground.
std::vector<Tally> hunt(jobs::RunContext& context, const std::vector<Ground>& grounds,
                        const HuntOptions& options, const HuntListener& listener);

}  // namespace clbench::fuzz
