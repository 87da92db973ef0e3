#pragma once

#include "harness/capture/layer/reading.hpp"

#include <cstdint>
#include <span>

namespace clbench::layer {

/// Whether an argument, or memory from which the kernel may load a pointer, holds an address of
/// this process that is outside the plan's SVM. A replay would follow it into nothing.
bool points_outside_plan(const LaunchPlan& launch, const Reading& inputs);

/// Turns each address of this process in newly allocated memory into a word that is none. Such
/// memory holds what the heap last had there, which would pass for a pointer of the program's.
void spoil_stale_addresses(std::span<std::uint8_t> memory);

}  // namespace clbench::layer
