#pragma once

#include <memory>
#include <span>

#include "harness/capture/layer/capture.hpp"

namespace clbench::layer {

/// A launch's sizes, as the program passed them. Each is empty if the program gave none.
struct WorkSizes {
  std::span<const std::size_t> global;
  std::span<const std::size_t> local;
  std::span<const std::size_t> offset;
};

/// Counts a launch, and starts to capture it if it is wanted and affordable. Returns null, having
/// counted the reason, if the launch is left out. That path copies no memory.
std::unique_ptr<Capture> select_launch(cl_command_queue queue, cl_kernel kernel,
                                       const WorkSizes& sizes, std::span<const cl_event> wait_list);

/// Returns the kernel's tally, which it gets at its first launch. Call it under the objects' lock.
recording::KernelTally& tally_of(KernelState& kernel);

}  // namespace clbench::layer
