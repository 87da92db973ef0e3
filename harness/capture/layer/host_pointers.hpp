#pragma once

#include "harness/capture/layer/reading.hpp"

namespace clbench::layer {

/// Whether an argument, or memory from which the kernel may load a pointer, holds an address of
/// this process that is outside the plan's SVM. A replay would follow it into nothing.
bool points_outside_plan(const LaunchPlan& launch, const Reading& inputs);

}  // namespace clbench::layer
