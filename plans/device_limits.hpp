#pragma once

#include <cstdint>

#include "plans/case.hpp"

namespace clbench {

/// The recipe, or a Skip if it is a plan that asks for more than the device offers. Plans of every
/// source pass through here.
Recipe within_limits(Recipe recipe, const DeviceFacts& device);

/// The bytes that a plan's buffers take on the device.
std::uint64_t device_bytes(const Plan& plan);

/// The size of a guard zone, which keeps the alignment that the device asks of a sub-buffer.
std::size_t guard_bytes_on(const DeviceFacts& device);

inline constexpr const char* no_compiler = "needs a compiler (CL_DEVICE_COMPILER_AVAILABLE)";

}  // namespace clbench
