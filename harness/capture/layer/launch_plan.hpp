#pragma once

#include "harness/capture/layer/process.hpp"

namespace clbench::layer {

/// Where a buffer of a plan is in the program.
struct Origin {
  cl_mem memory = nullptr;
  std::size_t offset = 0;
  const void* svm = nullptr;  ///< in place of both
};

/// A launch as a plan whose buffers have no contents yet.
struct LaunchPlan {
  Plan plan;
  std::vector<Origin> origins;  ///< of each buffer
};

/// Arguments that overlap become parts of one buffer. Nothing if a plan cannot express the launch.
std::optional<LaunchPlan> plan_of(const KernelState& kernel, Launch launch);

}  // namespace clbench::layer
