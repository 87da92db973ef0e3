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
  bool loads_pointers = false;  ///< as in HiddenInputs
};

/// Returns the launch as a plan, or the reason why no plan can express it. Arguments that overlap
/// become parts of one buffer.
std::variant<LaunchPlan, recording::Reason> plan_of(const KernelState& kernel, Launch launch);

}  // namespace clbench::layer
