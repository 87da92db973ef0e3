#include "plans/device_limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <variant>

namespace clbench {
namespace {

std::optional<Skip> memory_shortfall(const Plan& plan, const DeviceFacts& device) {
  for (const Buffer& buffer : plan.buffers) {
    if (buffer.bytes + 2 * guard_bytes_on(device) > device.max_allocation) {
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

std::optional<Skip> image_shortfall(const Plan& plan, const DeviceFacts& device) {
  const auto [width, height] = device.max_image_size;
  for (const Buffer& buffer : plan.buffers) {
    if (!buffer.image || (buffer.image->width <= width && buffer.image->height <= height)) continue;
    return Skip{fmt::format(
        "needs an image of {}x{}; CL_DEVICE_IMAGE2D_MAX_WIDTH and _HEIGHT are {} and {}",
        buffer.image->width, buffer.image->height, width, height)};
  }
  return std::nullopt;
}

bool has_uneven_groups(const Step& step) {
  const auto* launch = std::get_if<Launch>(&step);
  for (std::size_t axis = 0; launch != nullptr && axis < launch->local.size(); ++axis) {
    if (launch->global.at(axis) % launch->local[axis] != 0) return true;
  }
  return false;
}

bool needs_compiler(const Plan& plan) {
  return !plan.programs.empty() || std::ranges::any_of(plan.steps, [](const Step& step) {
    return std::holds_alternative<LibraryCall>(step);
  });
}

}  // namespace

Recipe within_limits(Recipe recipe, const DeviceFacts& device) {
  if (const auto* plan = std::get_if<Plan>(&recipe)) {
    if (auto skip = memory_shortfall(*plan, device)) return *skip;
    if (auto skip = image_shortfall(*plan, device)) return *skip;
    if (!device.compiler && needs_compiler(*plan)) return Skip{no_compiler};
    if (!device.uneven_groups && std::ranges::any_of(plan->steps, has_uneven_groups)) {
      return Skip{"needs uneven work-groups (CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT)"};
    }
  }
  return recipe;
}

std::uint64_t device_bytes(const Plan& plan) {
  std::uint64_t total = 0;
  for (const Buffer& buffer : plan.buffers) total += buffer.bytes + 2 * guard_bytes;
  return total;
}

std::size_t guard_bytes_on(const DeviceFacts& device) {
  return std::max(guard_bytes, device.base_alignment);
}

}  // namespace clbench
