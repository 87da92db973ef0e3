#include "harness/capture/layer/launch_plan.hpp"

#include <fmt/format.h>
#include <algorithm>
#include "plans/image_format.hpp"

namespace clbench::layer {
namespace {

template <class T>
T of_memory(cl_mem memory, cl_mem_info query) {
  return asked<T>(below().clGetMemObjectInfo, memory, query);
}

/// An argument that is a buffer or a sub-buffer.
struct Extent {
  cl_mem whole = nullptr;
  std::size_t start = 0;
  std::size_t end = 0;
  std::size_t argument = 0;
};

class PlanBuilder {
 public:
  PlanBuilder(const KernelState& kernel, Launch launch)
      : kernel_(kernel), launch_(std::move(launch)) {
    launch_.arguments.resize(kernel.arguments.size());
  }

  std::variant<LaunchPlan, recording::Reason> built() && {
    if (kernel_.reaches_extension_memory) return recording::Reason::extension_memory;
    if (kernel_.reaches_system_svm) return recording::Reason::host_pointer;
    for (std::size_t index = 0; index < kernel_.arguments.size(); ++index) {
      if (!add_argument(index)) return refusal_;
    }
    for (const void* pointer : kernel_.svm_pointers) {
      if (!add_svm(pointer, "SVM")) return refusal_;
    }
    add_extents();
    made_.plan.programs = {kernel_.program->program};
    made_.loads_pointers = kernel_.program->hidden_inputs.loads_pointers;
    made_.plan.steps = {std::move(launch_)};
    return std::move(made_);
  }

 private:
  static std::string name_of(std::size_t argument) { return fmt::format("argument {}", argument); }

  bool add_argument(std::size_t index) {
    const KernelArgument& given = kernel_.arguments[index];
    std::optional<Argument> argument;
    if (const auto* plain = std::get_if<Argument>(&given)) argument = *plain;
    if (const auto* pointer = std::get_if<SvmPointer>(&given))
      argument = add_svm(pointer->address, name_of(index));
    if (const auto* memory = std::get_if<cl_mem>(&given)) argument = add_memory(*memory, index);
    if (std::holds_alternative<ExtensionPointer>(given))
      refusal_ = recording::Reason::extension_memory;
    if (argument) launch_.arguments[index] = *argument;
    return argument.has_value();
  }

  BufferId add_once(Origin origin, Buffer buffer) {
    const auto known = std::ranges::find_if(made_.origins, [&](const Origin& other) {
      return other.memory == origin.memory && other.offset == origin.offset &&
             other.svm == origin.svm;
    });
    if (known != made_.origins.end())
      return BufferId{static_cast<std::size_t>(known - made_.origins.begin())};
    made_.origins.push_back(origin);
    return made_.plan.add(std::move(buffer));
  }

  std::optional<Argument> add_svm(const void* pointer, const std::string& name) {
    const auto [start, block] = process().with_objects([&](const Objects& objects) {
      const auto found = svm_block_at(objects, pointer);
      return found == objects.svm.end() ? std::pair<const void*, SvmBlock>()
                                        : std::pair<const void*, SvmBlock>(*found);
    });
    const auto address = reinterpret_cast<std::uint64_t>(start);
    const std::size_t offset = reinterpret_cast<std::uint64_t>(pointer) - address;
    if (start == nullptr) refusal_ = recording::Reason::host_pointer;
    if (start == nullptr || block.has_atomics) return std::nullopt;
    const BufferId id =
        add_once({.svm = start}, {.name = name, .bytes = block.bytes, .svm_address = address});
    return offset == 0 ? Argument(id) : BufferPart{id, offset, block.bytes - offset};
  }

  std::optional<Argument> add_memory(cl_mem memory, std::size_t index) {
    if (!process().with_objects(
            [&](const Objects& objects) { return objects.memory.contains(memory); }))
      return std::nullopt;
    const auto type = of_memory<cl_mem_object_type>(memory, CL_MEM_TYPE);
    if (type != CL_MEM_OBJECT_BUFFER)
      return type > CL_MEM_OBJECT_BUFFER && type < CL_MEM_OBJECT_PIPE
                 ? add_image(memory, ImageKind{type}, index)
                 : std::nullopt;
    auto* parent = of_memory<cl_mem>(memory, CL_MEM_ASSOCIATED_MEMOBJECT);
    const std::size_t start = parent == nullptr ? 0 : of_memory<std::size_t>(memory, CL_MEM_OFFSET);
    extents_.push_back({parent == nullptr ? memory : parent, start,
                        start + of_memory<std::size_t>(memory, CL_MEM_SIZE), index});
    return NullBuffer{};  // add_extents replaces this.
  }

  std::optional<Argument> add_image(cl_mem image, ImageKind kind, std::size_t index) {
    const auto size = [&](cl_image_info query) {
      return std::max<std::size_t>(1, asked<std::size_t>(below().clGetImageInfo, image, query));
    };
    const auto format = asked<cl_image_format>(below().clGetImageInfo, image, CL_IMAGE_FORMAT);
    const ImageShape shape{format.image_channel_order,
                           format.image_channel_data_type,
                           size(CL_IMAGE_WIDTH),
                           kind == ImageKind::one_d_array ? size(CL_IMAGE_ARRAY_SIZE)
                           : kind < ImageKind::one_d      ? size(CL_IMAGE_HEIGHT)
                                                          : 1,
                           kind == ImageKind::two_d_array ? size(CL_IMAGE_ARRAY_SIZE)
                           : kind == ImageKind::three_d   ? size(CL_IMAGE_DEPTH)
                                                          : 1,
                           kind};
    const auto pixel = pixel_format_of(shape);
    if (!pixel || pixel->bytes != size(CL_IMAGE_ELEMENT_SIZE)) return std::nullopt;
    return add_once({image}, {.name = name_of(index),
                              .bytes = pixel->bytes * shape.width * shape.height * shape.depth,
                              .image = shape});
  }

  /// Adds the buffers in the order of the arguments, so that equal launches give equal plans.
  void add_extents() {
    for (const Extent& extent : extents_) {
      Extent all = extent;
      for (std::size_t pass = 0; pass < extents_.size(); ++pass) {
        for (const Extent& other : extents_) {
          if (other.whole != all.whole || other.start >= all.end || other.end <= all.start)
            continue;
          all.start = std::min(all.start, other.start);
          all.end = std::max(all.end, other.end);
        }
      }
      const BufferId id = add_once(
          {all.whole, all.start}, {.name = name_of(extent.argument), .bytes = all.end - all.start});
      const bool is_all = extent.start == all.start && extent.end == all.end;
      launch_.arguments[extent.argument] =
          is_all ? Argument(id)
                 : BufferPart{id, extent.start - all.start, extent.end - extent.start};
    }
  }

  const KernelState& kernel_;
  Launch launch_;
  LaunchPlan made_;
  std::vector<Extent> extents_;
  recording::Reason refusal_ = recording::Reason::unsupported;
};

}  // namespace

std::variant<LaunchPlan, recording::Reason> plan_of(const KernelState& kernel, Launch launch) {
  return PlanBuilder(kernel, std::move(launch)).built();
}

}  // namespace clbench::layer
