#pragma once

#include "harness/investigate/fuzz/device_log.hpp"

namespace clbench::fuzz {

struct CampaignOptions {
  bool of_calls = false;  ///< its inputs are sequences of calls, and not kernels
  std::uint64_t seed = 0;
  Seconds time{};
  std::size_t most_inputs = 0;  ///< on each device
  std::size_t threads = 1;
  drivers::ChildLimits limits;
  Policy policy;
};

/// Only one of these is called at a time.
struct CampaignListener {
  /// A bug's first example, and each smaller one.
  std::function<void(const Finding&)> found;
  std::function<void(const std::vector<DeviceSummary>&, Seconds elapsed)> progress;
};

/// Tries inputs until the time is up, the inputs are done or the user interrupts, and shares the
/// time evenly among the devices. A failure that is being examined then is examined to the end,
/// unless the user interrupted. Returns a summary for each device.
std::vector<DeviceSummary> run_campaign(jobs::RunContext& context,
                                        const std::vector<FuzzedDevice>& devices,
                                        const CampaignOptions& options,
                                        const CampaignListener& listener);

}  // namespace clbench::fuzz
