#include "plans/device_limits.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <optional>
#include <variant>

namespace clbench {
namespace {

std::optional<Skip> memory_shortfall(const Plan& plan, const DeviceFacts& device) {
  for (const Buffer& buffer : plan.buffers) {
    if (buffer.bytes + 2 * guard_bytes > device.max_allocation) {
      return Skip{fmt::format("needs a buffer of {} MB; CL_DEVICE_MAX_MEM_ALLOC_SIZE is {} MB",
                              buffer.bytes >> 20, device.max_allocation >> 20)};
    }
  }
  if (device_bytes(plan) > device.global_memory) {
    return Skip{fmt::format("needs {} MB; CL_DEVICE_GLOBAL_MEM_SIZE is {} MB",
                            device_bytes(plan) >> 20, device.global_memory >> 20)};
  }
  return std::nullopt;
}

}  // namespace

Recipe within_limits(Recipe recipe, const DeviceFacts& device) {
  if (const auto* plan = std::get_if<Plan>(&recipe)) {
    if (auto skip = memory_shortfall(*plan, device)) return *skip;
  }
  return recipe;
}

std::uint64_t device_bytes(const Plan& plan) {
  std::uint64_t total = 0;
  for (const Buffer& buffer : plan.buffers) total += buffer.bytes + 2 * guard_bytes;
  return total;
}

}  // namespace clbench
