// What each command does to memory, from its arguments.

#include "plans/trace/opencl.hpp"

#include "harness/judge/model/known_kernels.hpp"
#include "harness/judge/model/pixels.hpp"
#include "harness/judge/model/state.hpp"

namespace clbench::model {
namespace {

std::shared_ptr<const Source> source_of(const trace::Data& data) {
  return data.empty() ? nullptr : std::make_shared<const Source>(Source{data});
}

Effect launch_effect(const State& state, const Call& call) {
  const Kernel* kernel = State::find(state.kernels, call["kernel"].object);
  if (kernel == nullptr) return {};
  if (const auto known = known_effect(state, call)) return *known;
  const trace::KernelInfo* info = state.kernel_info(call["kernel"].object);
  Effect effect;
  for (const auto& [index, argument] : kernel->arguments) {
    const Memory* memory = state.memory(argument);
    if (memory == nullptr || memory->type == CL_MEM_OBJECT_PIPE) continue;
    // A kernel may step back from a pointer into the middle of an allocation.
    Effect::Touch touch{{argument.object, memory->storage, {memory->offset, memory->size}}};
    if (info != nullptr && index < info->parameters.size()) {
      const trace::KernelParameter& parameter = info->parameters[index];
      touch.access = parameter.access;
      touch.keeps_contents =
          !touch.access.may_write && (memory->image || touch.access.certain ||
                                      parameter.address_space == CL_KERNEL_ARG_ADDRESS_CONSTANT);
    }
    if ((memory->flags & CL_MEM_READ_ONLY) != 0) touch.access.may_write = false;
    if (argument.number != 0) touch.access.certain = false;
    const Footprint* footprint = state.next_launch.get();
    // A footprint counts an image's bytes as packed rows.
    if (footprint == nullptr || index >= footprint->arguments.size() ||
        (memory->image && memory->image->whole().packed_size() != memory->size)) {
      effect.touches.push_back(std::move(touch));
      continue;
    }
    const Footprint::Use& use = footprint->arguments[index];
    touch.access.may_read = touch.access.may_read && use.may_read;
    touch.access.may_write = touch.access.may_write && use.may_write;
    effect.touches.push_back(touch);
    for (const Footprint::Part& part : use.parts) {
      touch.place.region = part.region;
      touch.place.region.offset += memory->offset + argument.number;
      touch.access = {!part.writes, part.writes, part.certain};
      effect.touches.push_back(touch);
    }
  }
  for (const Arg& pointer : kernel->svm_pointers) {
    if (const auto place = rest_of(state, pointer.object)) effect.touches.push_back({*place});
  }
  return effect;
}

/// The effect of a command that makes the contents of whole objects undefined.
Effect discarding(const State& state, const Arg& objects, bool certain) {
  Effect effect;
  for (const Arg& object : objects.items()) {
    if (const auto place = rest_of(state, object.object))
      effect.touches.push_back({*place, {.certain = certain}});
  }
  return effect;
}

}  // namespace

std::optional<Place> rest_of(const State& state, const Arg& arg) {
  const Memory* memory = state.memory(arg);
  if (memory == nullptr || arg.number > memory->size) return std::nullopt;
  return Place{
      arg.object, memory->storage, {memory->offset + arg.number, memory->size - arg.number}};
}

std::optional<Place> place_of(const State& state, const Call& call, std::string_view side) {
  const bool is_source = side == "src";
  const auto of_side = [&](std::string_view plain, std::string_view source,
                           std::string_view target) -> const Arg& {
    return call[side.empty() ? plain : is_source ? source : target];
  };
  const Arg& buffer = of_side("buffer", "src_buffer", "dst_buffer");
  const Arg& image = of_side("image", "src_image", "dst_image");
  const Arg& pointer = of_side("svm_ptr", "src_ptr", "dst_ptr");
  const Arg& named = buffer.object ? buffer : image.object ? image : pointer;
  const Memory* memory = state.memory(named);
  if (memory == nullptr || (image.object && !memory->image)) return std::nullopt;
  Region region{pointer.number, call["size"].number};
  if (image.object) {
    const Region whole = memory->image->whole();
    region = memory->image->region(
        of_side("origin", "src_origin", "dst_origin"), call["region"], whole.row_pitch,
        memory->type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 0 : whole.slice_pitch);
  } else if (buffer.object) {
    region.offset = of_side("offset", "src_offset", "dst_offset").number;
    const Memory* other = state.memory(of_side("", "dst_image", "src_image"));
    if (other != nullptr && other->image) {
      region.width = other->image->region({}, call["region"], 0, 0).packed_size();
    } else if (call["region"].has_contents()) {
      region = trace::rectangle_of(call, side.empty() ? "buffer" : side);
    }
  }
  return Place{named.object, memory->storage, region.moved(memory->offset)};
}

Effect effect_of(const State& state, const Call& call) {
  const auto place = [&](std::string_view side) { return place_of(state, call, side); };
  // A pointer is either SVM or the host's own memory.
  const auto transfer = [&](std::optional<Place> from, const Arg& source, std::optional<Place> to,
                            const Arg& target) {
    const auto in_svm = [&](const Arg& pointer, const std::optional<Place>& other) {
      const Memory* svm = state.memory(pointer);
      if (svm == nullptr || !other) return std::optional<Place>();
      const auto& image = state.memory(other->object)->image;
      const Region region =
          host_region(call, call.prototype().find("ptr").value(), image ? &*image : nullptr);
      return std::optional(Place{pointer.object, svm->storage, region.moved(pointer.number)});
    };
    if (!from) from = in_svm(source, to);
    if (!to) to = in_svm(target, from);
    return Effect{from, to, from ? nullptr : source_of(source.data()),
                  to ? Arg() : Arg(target.object)};
  };
  switch (call.prototype().command_type) {
    case CL_COMMAND_READ_BUFFER:
    case CL_COMMAND_READ_BUFFER_RECT:
    case CL_COMMAND_READ_IMAGE:
      return transfer(place(""), {}, std::nullopt, call["ptr"]);
    case CL_COMMAND_WRITE_BUFFER:
    case CL_COMMAND_WRITE_BUFFER_RECT:
    case CL_COMMAND_WRITE_IMAGE:
      return transfer(std::nullopt, call["ptr"], place(""), {});
    case CL_COMMAND_SVM_MEMCPY:
      return transfer(place("src"), call["src_ptr"], place("dst"), call["dst_ptr"]);
    case CL_COMMAND_COPY_BUFFER:
    case CL_COMMAND_COPY_BUFFER_RECT:
    case CL_COMMAND_COPY_IMAGE:
    case CL_COMMAND_COPY_IMAGE_TO_BUFFER:
    case CL_COMMAND_COPY_BUFFER_TO_IMAGE:
      return {place("src"), place("dst")};
    case CL_COMMAND_FILL_BUFFER:
    case CL_COMMAND_SVM_MEMFILL:
      return {.to = place(""), .value = source_of(call["pattern"].data())};
    case CL_COMMAND_FILL_IMAGE: {
      Effect fill{.to = place("")};
      const trace::DeviceInfo* device = state.device_info(call);
      if (fill.to)
        fill.value = filled_pixel(*state.memory(fill.to->object)->image,
                                  call["fill_color"].data().bytes(), device && device->embedded);
      return fill;
    }
    case CL_COMMAND_MAP_BUFFER:
    case CL_COMMAND_MAP_IMAGE:
      return {.from = place(""), .arrives = call.result.object};
    case CL_COMMAND_SVM_MAP:
      return {.from = place(""), .arrives = call["svm_ptr"]};
    case CL_COMMAND_NDRANGE_KERNEL:
    case CL_COMMAND_TASK:
      return launch_effect(state, call);
    case CL_COMMAND_NATIVE_KERNEL:
      return discarding(state, call["mem_list"], false);
    case CL_COMMAND_SVM_FREE:
      return discarding(state, call["svm_pointers"], call["pfn_free_func"].is_null());
    case CL_COMMAND_MIGRATE_MEM_OBJECTS:
    case CL_COMMAND_SVM_MIGRATE_MEM: {
      const bool discards = (call["flags"].number & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) != 0;
      Effect effect = discarding(state, call.args[2], false);
      for (Effect::Touch& touch : effect.touches) {
        touch.access.may_write = discards;
        touch.keeps_contents = !discards;
      }
      return effect;
    }
    default:
      return {};
  }
}

}  // namespace clbench::model
