#include "plans/trace/opencl.hpp"

#include "harness/judge/model/known_kernels.hpp"

#include <fmt/format.h>

#include <cstdio>

#include "plans/trace/builder.hpp"

namespace clbench::model {
namespace {

std::optional<std::array<Word, 3>> group_required_by(const std::string& source) {
  std::array<unsigned, 3> read{};
  const int count = std::sscanf(source.c_str(), "__attribute__((reqd_work_group_size(%9u, %9u, %9u",
                                &read[0], &read[1], &read[2]);
  const std::array<Word, 3> group{read[0], read[1], read[2]};
  return count == 3 && source == group_kernel_source(group) ? std::optional(group) : std::nullopt;
}

/// One launch of a known kernel.
class KnownLaunch {
 public:
  KnownLaunch(const State& state, const Call& call, const Kernel& kernel)
      : state_(state), call_(call), kernel_(kernel) {}

  std::optional<Effect> copy() const {
    if (dimensions() != 1) return std::nullopt;
    return checked({bytes_of(0, offset(), items(0)), bytes_of(1, offset(), items(0))}, true);
  }

  std::optional<Effect> fill() const {
    if (dimensions() != 1 || argument(1).data().size() != 1) return std::nullopt;
    return checked({.to = bytes_of(0, offset(), items(0)),
                    .value = std::make_shared<const Source>(Source{argument(1).data()})},
                   false);
  }

  std::optional<Effect> pixels() const {
    const Memory* image = state_.memory(argument(0));
    if (image == nullptr || !image->image || !suits_pixel_kernel(image->image) ||
        dimensions() != 2 || !call_["global_work_offset"].is_null() ||
        image->image->size != std::array<Word, 3>{items(0), items(1), 1})
      return std::nullopt;
    const Region whole = image->image->whole().moved(image->offset);
    return checked(
        {Place{argument(0).object, image->storage, whole}, bytes_of(1, 0, whole.packed_size())},
        true);
  }

  std::optional<Effect> local_ids(const std::array<Word, 3>& group) const {
    if (!call_["global_work_offset"].is_null()) return std::nullopt;
    std::vector<cl_uint> ids, known;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const Word count = items(axis);
      if (count == 0 || count > 1 << 16 || group.at(axis) == 0 || count % group.at(axis) != 0)
        return std::nullopt;
      ids.resize(std::max<Word>(ids.size(), 3 * count));
      known.resize(ids.size());
      for (cl_uint id = 0; id < count; ++id) {
        ids[Word{3} * id + axis] = static_cast<cl_uint>(id % group.at(axis));
        known[Word{3} * id + axis] = 0x01010101;
      }
    }
    return checked({.to = bytes_of(0, 0, ids.size() * sizeof(cl_uint)),
                    .value = std::make_shared<const Source>(
                        Source{trace::Data(bytes_of_each(ids)), bytes_of_each(known)})},
                   false);
  }

 private:
  bool is_task() const { return call_.function == Function::clEnqueueTask; }
  Word dimensions() const { return is_task() ? 1 : call_["work_dim"].number; }
  Word offset() const { return call_["global_work_offset"].item(0).number; }
  Word items(std::size_t axis) const {
    return axis < dimensions() && !is_task() ? call_["global_work_size"].item(axis).number : 1;
  }

  Arg argument(Word index) const {
    const auto found = kernel_.arguments.find(index);
    return found == kernel_.arguments.end() ? Arg() : found->second;
  }

  std::optional<Place> bytes_of(Word index, Word skipped, Word size) const {
    auto place = rest_of(state_, argument(index));
    if (!place || state_.memory(place->object)->image ||
        trace::saturated_sum(skipped, size) > place->region.width)
      return std::nullopt;
    place->region = {place->region.offset + skipped, size};
    return place;
  }

  /// A kernel's result is undefined if it reads what it writes, or goes against an object's flags.
  std::optional<Effect> checked(Effect effect, bool reads) const {
    if (!effect.to || (state_.memory(effect.to->object)->flags & CL_MEM_READ_ONLY) != 0)
      return std::nullopt;
    if (!reads) return effect;
    if (!effect.from || (state_.memory(effect.from->object)->flags & CL_MEM_WRITE_ONLY) != 0 ||
        (effect.from->storage == effect.to->storage &&
         overlap(effect.from->region.simplified(), effect.to->region)))
      return std::nullopt;
    return effect;
  }

  const State& state_;
  const Call& call_;
  const Kernel& kernel_;
};

}  // namespace

bool suits_pixel_kernel(const std::optional<trace::Image>& image) {
  return image && image->type == CL_MEM_OBJECT_IMAGE2D && image->order == CL_RGBA &&
         image->channel_type == CL_UNSIGNED_INT8;
}

std::string group_kernel_source(const std::array<Word, 3>& required) {
  return fmt::format(
      "__attribute__((reqd_work_group_size({}, {}, {})))\n"
      "kernel void local_ids(global uint* ids) {{\n"
      "  size_t sum = get_global_id(0) + get_global_id(1) + get_global_id(2);\n"
      "  for (uint i = 0; i < 3; ++i)\n"
      "    if (get_global_id(i) == sum) ids[3 * sum + i] = get_local_id(i);\n"
      "}}\n",
      required[0], required[1], required[2]);
}

bool is_known_source(const std::string& source) {
  return source == copy_kernel_source || source == fill_kernel_source ||
         source == pixel_kernel_source || group_required_by(source);
}

std::optional<Effect> known_effect(const State& state, const Call& launch) {
  const Kernel* kernel = State::find(state.kernels, launch["kernel"].object);
  const Program* program =
      kernel == nullptr ? nullptr
                        : State::find(state.programs, state.life(launch["kernel"].object)->parent);
  if (program == nullptr || program->known_source.empty()) return std::nullopt;
  // An option could define a macro that changes the kernel.
  if (!program->options.empty() && program->options != harmless_options) return std::nullopt;
  const KnownLaunch known(state, launch, *kernel);
  const std::string& source = program->known_source;
  if (const auto group = group_required_by(source)) return known.local_ids(*group);
  return source == copy_kernel_source   ? known.copy()
         : source == fill_kernel_source ? known.fill()
                                        : known.pixels();
}

bool is_plain_context(const Call& call) {
  return call.function == Function::clCreateContext && call["properties"].is_null() &&
         call["pfn_notify"].is_null() && call["devices"].items().size() == 1 &&
         call["devices"].item(0).object == trace::Builder::device;
}

}  // namespace clbench::model
