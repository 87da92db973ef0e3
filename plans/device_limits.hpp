#pragma once

#include <cstdint>

#include "plans/case.hpp"

namespace clbench {

/// The recipe, or a Skip if it is a plan that asks for more than the device offers. Plans of every
/// source pass through here.
Recipe within_limits(Recipe recipe, const DeviceFacts& device);

/// The bytes that a plan's buffers take on the device.
std::uint64_t device_bytes(const Plan& plan);

}  // namespace clbench
