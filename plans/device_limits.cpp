#include "plans/device_limits.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <cstdint>
#include <optional>
#include <variant>

#include "plans/spirv.hpp"

namespace clbench {
namespace {

std::optional<Skip> memory_shortfall(const Plan& plan, const DeviceFacts& device) {
  for (const Buffer& buffer : plan.buffers) {
    if (buffer.svm_address && !device.svm) return Skip{"needs SVM (CL_DEVICE_SVM_CAPABILITIES)"};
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

std::array<std::size_t, 3> largest_image(ImageKind kind, const DeviceFacts& device) {
  const auto [width, height] = device.max_image_size;
  if (kind == ImageKind::three_d) return device.max_image3d_size;
  if (kind == ImageKind::one_d_buffer) return {device.max_image_buffer, 1, 1};
  return {width, kind == ImageKind::one_d_array ? device.max_image_layers : height,
          kind == ImageKind::two_d_array ? device.max_image_layers : 1};
}

std::optional<Skip> image_shortfall(const Plan& plan, const DeviceFacts& device) {
  for (const Buffer& buffer : plan.buffers) {
    if (!buffer.image) continue;
    if (!device.images) return Skip{"needs image support"};
    const ImageShape& image = *buffer.image;
    const auto [width, height, depth] = largest_image(image.kind, device);
    if (image.width <= width && image.height <= height && image.depth <= depth) continue;
    if (image.kind == ImageKind::two_d) {
      return Skip{fmt::format(
          "needs an image of {}x{}; CL_DEVICE_IMAGE2D_MAX_WIDTH and _HEIGHT are {} and {}",
          image.width, image.height, width, height)};
    }
    return Skip{
        fmt::format("needs an image of {}x{}x{}; the device's largest of that kind is {}x{}x{}",
                    image.width, image.height, image.depth, width, height, depth)};
  }
  return std::nullopt;
}

std::optional<Skip> program_shortfall(const Program& program, const DeviceFacts& device) {
  if (!program.units.empty() && !device.linker)
    return Skip{"needs a linker (CL_DEVICE_LINKER_AVAILABLE)"};
  for (const Program& unit : program.units) {
    if (auto skip = program_shortfall(unit, device)) return skip;
  }
  if (!program.is_spirv || program.source.size() < 8) return std::nullopt;
  const int version = 10 * program.source[6] + program.source[5];
  if (version > device.spirv_version)
    return Skip{
        fmt::format("needs SPIR-V {}.{} (CL_DEVICE_IL_VERSION)", version / 10, version % 10)};
  if (const std::string lack = spirv_lack(program.source, device); !lack.empty())
    return Skip{"needs " + lack};
  if (!program.constants.empty() && device.opencl_version < 22)
    return Skip{"needs OpenCL 2.2, for specialisation constants"};
  return std::nullopt;
}

std::optional<Skip> launch_shortfall(const Launch& launch, const Plan& plan,
                                     const DeviceFacts& device) {
  for (std::size_t axis = 0; axis < launch.local.size(); ++axis) {
    if (launch.local[axis] <= device.max_work_item_sizes.at(axis)) continue;
    return Skip{fmt::format("needs work-groups of {} items; CL_DEVICE_MAX_WORK_ITEM_SIZES is {}",
                            fmt::join(launch.local, "x"),
                            fmt::join(device.max_work_item_sizes, "x"))};
  }
  for (const Argument& argument : launch.arguments) {
    if (std::holds_alternative<Sampler>(argument) && !device.images)
      return Skip{"needs image support"};
    const auto* part = std::get_if<BufferPart>(&argument);
    if (part == nullptr || plan.buffer(part->buffer).svm_address ||
        part->offset % std::max<std::size_t>(device.base_alignment, 1) == 0)
      continue;
    return Skip{
        fmt::format("needs a sub-buffer at byte {}; CL_DEVICE_MEM_BASE_ADDR_ALIGN is {} bytes",
                    part->offset, device.base_alignment)};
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
    for (const Program& program : plan->programs) {
      if (auto skip = program_shortfall(program, device)) return *skip;
    }
    for (const Step& step : plan->steps) {
      const auto* launch = std::get_if<Launch>(&step);
      if (auto skip = launch == nullptr ? std::nullopt : launch_shortfall(*launch, *plan, device))
        return *skip;
    }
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
