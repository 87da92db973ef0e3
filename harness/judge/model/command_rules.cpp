// The rules for commands that move, fill, map or free memory, and for the host's writes.

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "harness/judge/model/rules.hpp"
#include "plans/trace/text.hpp"

namespace clbench::model {
namespace {

using enum Function;

constexpr Word map_write_flags = CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION;

void check_pitches(Rules& rules, const Region& region) {
  if (rules.refused_if(region.packed_size() == 0, CL_INVALID_VALUE, "its region is empty")) return;
  rules.refused_if(region.row_pitch < region.width, CL_INVALID_VALUE, "a row pitch is too small");
  if (!rules.may_go_on()) return;
  // Older texts refuse a slice pitch only if it is both too small and no multiple of the rows'.
  const bool is_small = region.slice_pitch / region.row_pitch < region.rows;
  const bool is_uneven = region.slice_pitch % region.row_pitch != 0;
  rules.refused_if(is_small && is_uneven, CL_INVALID_VALUE, "a slice pitch is too small");
  rules.unsupported_if(is_small && region.slices > 1, "its slices overlap");
  rules.open_if(is_small || is_uneven, "texts differ on its slice pitch");
}

void check_image_box(Rules& rules, const trace::Image& image, const Arg& origin) {
  const Arg& extent = rules.call["region"];
  for (std::size_t axis = 0; axis < 3; ++axis)
    rules.refused_if(extent.item(axis).number == 0 ||
                         trace::saturated_sum(origin.item(axis).number, extent.item(axis).number) >
                             image.size.at(axis),
                     CL_INVALID_VALUE, "its region is empty or out of bounds");
}

/// Checks each memory object and each array that the command names.
void check_operands(Rules& rules) {
  const Call& call = rules.call;
  const auto& parameters = call.prototype().parameters;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const trace::Parameter& parameter = parameters[i];
    const bool is_needed = parameter.fixed_length > 1 || parameter.form == trace::Form::bytes ||
                           parameter.form == trace::Form::memory;
    if (is_needed && call.args[i].is_null() && call.function != clSVMFree) {
      // Since OpenCL 2.1 an SVM command of no bytes may be given no pointer.
      if (parameter.name.ends_with("_ptr") && call["size"].number == 0) {
        rules.left_out_if(true, "it has no bytes");
      } else {
        rules.refused_if(true, CL_INVALID_VALUE, fmt::format("{} is NULL", parameter.name));
      }
    }
    if (parameter.type.kind != Kind::mem || parameter.form != trace::Form::scalar) continue;
    const Memory& memory = *rules.state.memory(call.args[i]);
    if (parameter.name.ends_with("buffer"))
      rules.refused_if(memory.type != CL_MEM_OBJECT_BUFFER, CL_INVALID_MEM_OBJECT,
                       "it needs a buffer");
    if (parameter.name.ends_with("image"))
      rules.refused_if(!memory.image, CL_INVALID_MEM_OBJECT, "it needs an image");
  }
}

void check_place(Rules& rules, const Place& place, std::string_view side) {
  const Call& call = rules.call;
  const Memory& memory = *rules.state.memory(place.object);
  if (memory.image)
    return check_image_box(rules, *memory.image,
                           call[side.empty()    ? "origin"
                                : side == "src" ? "src_origin"
                                                : "dst_origin"]);
  if (place.region.row_pitch != 0 || call.prototype().find("host_origin") ||
      call.prototype().find("src_row_pitch"))
    check_pitches(rules, place.region);
  const bool is_outside = place.region.end() > memory.offset + memory.size;
  if (is_outside && memory.type == 0)
    return rules.undefined(Mistake::out_of_bounds, rules.state.life(place.object)->made_by,
                           fmt::format("{} goes past the end of {}", call.prototype().name,
                                       trace::name_of(place.object)),
                           "5.6.1");
  rules.refused_if(is_outside, CL_INVALID_VALUE, "its region is out of bounds");
  rules.open_if(place.region.width == 0, "texts differ on a size of 0");
}

void check_host_side(Rules& rules, const Place& place) {
  const Call& call = rules.call;
  const Memory& memory = *rules.state.memory(place.object);
  const std::size_t position = call.prototype().find("ptr").value();
  const bool host_reads = call.prototype().parameters[position].direction == trace::Direction::out;
  rules.refused_if((memory.flags & host_access_flags &
                    ~Word(host_reads ? CL_MEM_HOST_READ_ONLY : CL_MEM_HOST_WRITE_ONLY)) != 0,
                   CL_INVALID_OPERATION, "the object's flags forbid this access by the host");
  const Region host = host_region(call, position, memory.image ? &*memory.image : nullptr);
  if (call.prototype().find("host_origin")) check_pitches(rules, host);
  if (memory.image && rules.may_go_on() && host.width != 0) {
    const Word slice_pitch = call["slice_pitch"].number;
    const bool is_flat = memory.type == CL_MEM_OBJECT_IMAGE2D ||
                         memory.type == CL_MEM_OBJECT_IMAGE1D ||
                         memory.type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
    // The specification states these rules, but lists no error for all of them.
    rules.unsupported_if(host.row_pitch < host.width ||
                             host.slice_pitch / host.row_pitch < host.rows ||
                             (is_flat && slice_pitch != 0),
                         "its pitches are not valid");
    // The text can be read either way, and drivers take the row pitch.
    const Word row_pitch = call["row_pitch"].number != 0 ? call["row_pitch"].number : host.width;
    rules.unsupported_if(
        memory.type == CL_MEM_OBJECT_IMAGE1D_ARRAY && host.rows > 1 && host.row_pitch != row_pitch,
        "it is not settled which pitch parts the layers of a 1-D array");
  }
  const Arg& pointer = call.args[position];
  const Memory* svm = rules.state.memory(pointer);
  if (svm != nullptr && rules.may_go_on() && host.moved(pointer.number).end() > svm->size)
    rules.undefined(Mistake::out_of_bounds, rules.state.life(pointer.object)->made_by,
                    "the transfer goes past the end of " + trace::name_of(pointer.object), "5.6.1");
}

/// Whether the specification's own test, in its appendix, finds that two rectangles are apart. It
/// misses some that are, and a driver that uses it is not wrong.
bool is_plainly_apart(const Region& a, const Region& b) {
  const auto fits_in_gap = [&](Word pitch, Word size) {
    const Word first = std::min(a.offset % pitch, b.offset % pitch);
    const Word second = std::max(a.offset % pitch, b.offset % pitch);
    return second >= first + size && second + size <= first + pitch;
  };
  return a.end() <= b.offset || b.end() <= a.offset ||
         (a.row_pitch == b.row_pitch && a.slice_pitch == b.slice_pitch && a.row_pitch != 0 &&
          a.slice_pitch != 0 &&
          (fits_in_gap(a.row_pitch, a.width) ||
           fits_in_gap(a.slice_pitch, (a.rows - 1) * a.row_pitch + a.width)));
}

void check_copy(Rules& rules, const Place& from, const Place& to) {
  const Memory &source = *rules.state.memory(from.object), &target = *rules.state.memory(to.object);
  if (source.image && target.image)
    rules.refused_if(source.image->order != target.image->order ||
                         source.image->channel_type != target.image->channel_type,
                     CL_IMAGE_FORMAT_MISMATCH, "the images differ in format");
  if (from.storage != to.storage || !rules.may_go_on()) return;
  if (overlap(from.region.simplified(), to.region.simplified())) {
    const Object parent = rules.state.life(from.object)->parent;
    const bool are_siblings =
        !source.image && !target.image && parent && parent == rules.state.life(to.object)->parent;
    if (!rules.refused_if(from.object == to.object || are_siblings, CL_MEM_COPY_OVERLAP,
                          "its source and its target overlap"))
      rules.unsupported_if(true, "its source and its target overlap through another object");
    return;
  }
  rules.open_if(source.image.has_value() != target.image.has_value(),
                "an image meets its own buffer");
  if (!source.image)
    rules.open_if(from.region.row_pitch != to.region.row_pitch ||
                      from.region.slice_pitch != to.region.slice_pitch ||
                      !is_plainly_apart(from.region, to.region) ||
                      (from.object != to.object &&
                       trace::overlap({source.offset, source.size}, {target.offset, target.size})),
                  "its source and its target may count as overlapping");
}

void check_pattern(Rules& rules, Word offset) {
  const Word size = rules.call["pattern_size"].number;
  if (rules.refused_if(std::popcount(size) != 1 || size > 128, CL_INVALID_VALUE,
                       "the pattern's size is not a power of two up to 128"))
    return;
  rules.refused_if(rules.call["size"].number % size != 0 || offset % size != 0, CL_INVALID_VALUE,
                   "its offset or its size is not a multiple of the pattern's");
}

void check_map(Rules& rules, const Place& place) {
  const Call& call = rules.call;
  const Memory& memory = *rules.state.memory(place.object);
  const Word flags = call["map_flags"].number;
  rules.refused_if(place.region.width == 0, CL_INVALID_VALUE, "its size is 0");
  rules.refused_if(
      (flags & CL_MAP_WRITE_INVALIDATE_REGION) != 0 && (flags & (CL_MAP_READ | CL_MAP_WRITE)) != 0,
      CL_INVALID_VALUE, "its flags exclude each other");
  rules.open_if(flags == 0 || (flags & ~(CL_MAP_READ | map_write_flags)) != 0,
                "its flags are unusual");
  rules.refused_if(((flags & CL_MAP_READ) != 0 &&
                    (memory.flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)) != 0) ||
                       ((flags & map_write_flags) != 0 &&
                        (memory.flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)) != 0),
                   CL_INVALID_OPERATION, "the object's flags forbid this access by the host");
  if (memory.image)
    rules.refused_if(
        call["image_row_pitch"].is_null() ||
            (call["image_slice_pitch"].is_null() &&
             (memory.type == CL_MEM_OBJECT_IMAGE3D || memory.type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
              memory.type == CL_MEM_OBJECT_IMAGE1D_ARRAY)),
        CL_INVALID_VALUE, "it has nowhere to put a pitch");
  if (!rules.may_go_on()) return;
  for (const auto* indices : {&memory.open_maps, &std::as_const(place.storage->mapped)}) {
    for (const std::uint32_t index : *indices) {
      const Mapping& other = rules.state.mappings[index];
      // Whether the earlier mapping still counts depends on when its unmap runs.
      rules.open_if(((flags | other.flags) & map_write_flags) != 0 &&
                        overlap(other.place.region, place.region),
                    "it overlaps a mapping, and one of the two is for writing");
    }
  }
  if (memory.host_pointer.object && !memory.image)
    rules.expected.pointer =
        Arg(memory.host_pointer.object, memory.host_pointer.number + call["offset"].number);
}

void check_unmap(Rules& rules) {
  if (mapping_closed_by(rules.state, rules.call)) return;
  const Arg& pointer = rules.call.args[rules.call.function == clEnqueueSVMUnmap ? 1 : 2];
  if (rules.refused_if(pointer.is_null(), CL_INVALID_VALUE, "the pointer is NULL")) return;
  if (rules.unsupported_if(rules.call.function == clEnqueueSVMUnmap, "the pointer is not mapped"))
    return;
  const auto* index = State::find(rules.state.mapping_indices, pointer.object);
  rules.undefined(Mistake::not_mapped,
                  index == nullptr ? 0 : rules.state.mappings[*index].unmapped_by,
                  fmt::format("the pointer is not, or no longer, a mapping of {}",
                              trace::name_of(rules.call["memobj"].object)),
                  "5.5.3");
}

void check_svm_free(Rules& rules) {
  const Arg& pointer = rules.call["svm_pointer"];
  const Memory* svm = rules.state.memory(pointer);
  if (pointer.is_null()) return;
  if (svm == nullptr || pointer.number != 0)
    return rules.undefined(Mistake::unknown_handle, 0,
                           "clSVMFree is given a pointer that clSVMAlloc did not return", "5.6.1");
  const bool is_used = is_busy(rules.state, *svm->storage);
  rules.left_out_if(is_used || svm->storage->views > 1, "a command or a buffer may still use it");
  if (!is_used || svm->storage->views > 1) return;
  const Storage::Access* user = nullptr;
  for (const Storage::Access& access : svm->storage->accesses) {
    if (!rules.state.order.is_done(access.command) && (user == nullptr || !user->certain))
      user = &access;
  }
  const Command* command = user == nullptr ? nullptr : &rules.state.commands[user->command];
  // Programs often free right after an unmap, and a command that frees calls this function itself.
  const bool certain =
      command != nullptr && user->certain && command->function != clEnqueueSVMUnmap;
  if (command != nullptr && command->function == clEnqueueSVMFree) return;
  rules.report(Mistake::use_after_release, certain, command == nullptr ? 0 : command->call,
               trace::name_of(pointer.object) + " is freed while a command may still use it",
               "5.6.1");
}

}  // namespace

std::optional<std::uint32_t> mapping_closed_by(const State& state, const Call& call) {
  const bool is_svm = call.function == clEnqueueSVMUnmap;
  if (!is_svm && call.function != clEnqueueUnmapMemObject) return std::nullopt;
  const Memory* memory = state.memory(call.args[1]);
  if (memory == nullptr) return std::nullopt;
  const auto* named = State::find(state.mapping_indices, call["mapped_ptr"].object);
  for (const std::uint32_t index : memory->open_maps) {
    if (is_svm ? state.mappings[index].place.region.offset == call.args[1].number
               : named != nullptr && *named == index)
      return index;
  }
  return std::nullopt;
}

void check_memory_command(Rules& rules) {
  const Call& call = rules.call;
  if (call.function == clSVMFree) return check_svm_free(rules);
  if (call.function == clEnqueueUnmapMemObject || call.function == clEnqueueSVMUnmap)
    return check_unmap(rules);
  check_operands(rules);
  if (!rules.may_go_on()) return;
  if (call.prototype().section == "5.6.1" || call.prototype().name.starts_with("clCommandSVM")) {
    rules.exceeds_device_if(rules.limit(CL_DEVICE_SVM_CAPABILITIES) == 0, "the device lacks SVM");
    bool is_system = call["svm_ptr"].object.kind != Kind::svm && !call["svm_ptr"].is_null();
    for (const Arg& pointer : call["svm_pointers"].items())
      is_system = is_system || (!pointer.is_null() && pointer.object.kind != Kind::svm);
    rules.unsupported_if(is_system, "system SVM is not recorded");
    rules.open_if(call.prototype().find("svm_pointers") && call["svm_pointers"].items().empty(),
                  "it has no pointers");
    for (std::size_t i = 0;
         call.function == clEnqueueSVMMigrateMem && i < call["svm_pointers"].items().size(); ++i) {
      const Arg& pointer = call["svm_pointers"].item(i);
      const Memory* svm = rules.state.memory(pointer);
      rules.open_if(
          svm == nullptr || call["flags"].number > 3 ||
              trace::saturated_sum(pointer.number, call["sizes"].item(i).number) > svm->size,
          "a range is not within an allocation, or a flag is unknown");
    }
  }
  if (call.function == clEnqueueMigrateMemObjects)
    rules.refused_if(call["mem_objects"].is_null() || call["flags"].number > 3, CL_INVALID_VALUE,
                     "it has no objects, or unknown flags");
  const auto one = place_of(rules.state, call, ""), from = place_of(rules.state, call, "src"),
             to = place_of(rules.state, call, "dst");
  if (one) check_place(rules, *one, "");
  if (from) check_place(rules, *from, "src");
  if (to) check_place(rules, *to, "dst");
  if (from && to) check_copy(rules, *from, *to);
  if (!one) return;
  if (call.prototype().find("ptr")) check_host_side(rules, *one);
  if (call.prototype().find("map_flags")) check_map(rules, *one);
  if (call.prototype().find("pattern"))
    check_pattern(rules, call["offset"].number + call["svm_ptr"].number);
}

void check_host_access(Rules& rules) {
  const State& state = rules.state;
  const Object memory = rules.call["ptr"].object;
  rules.left_out_if(true, "it is the host's own doing");
  const auto* index = State::find(state.mapping_indices, memory);
  const Mapping* mapping = index == nullptr ? nullptr : &state.mappings[*index];
  const CommandId* command =
      mapping != nullptr ? &mapping->command : State::find(state.host_sources, memory);
  // Each finding belongs to the call, though the mistake shows only later.
  const auto report = [&](Mistake kind, std::uint64_t call, std::string message,
                          std::string_view section) {
    rules.expected.findings.push_back({kind, rules.call["sure"].number != 0, call,
                                       rules.call.number, std::move(message), section});
  };
  if (mapping != nullptr && mapping->unmapped_by != 0) {
    // An unmap that waits for a user event has not happened yet. A watchpoint outlives its mapping.
    if (mapping->blocked && std::ranges::count(mapping->place.storage->mapped, *index) == 0)
      report(Mistake::not_mapped, mapping->unmapped_by,
             fmt::format("the host uses a mapped pointer to {} after its unmap",
                         trace::name_of(mapping->place.object)),
             "5.5.4");
  } else if (command != nullptr && !state.order.is_done(*command)) {
    const trace::Prototype& transfer = trace::prototype_of(state.commands[*command].function);
    report(Mistake::used_too_early, state.commands[*command].call,
           fmt::format("the host uses the memory of a non-blocking {} before the command is known "
                       "to be complete",
                       transfer.name),
           transfer.section);
  }
}

void check_host_write(Rules& rules) {
  const State& state = rules.state;
  const Arg& pointer = rules.call["ptr"];
  const auto place = written_place(state, rules.call);
  if (rules.left_out_if(!place, "it is outside the memory that the model knows")) return;
  const Memory& memory = *state.memory(place->object);
  if (const auto* index = State::find(state.mapping_indices, pointer.object)) {
    const Mapping& mapping = state.mappings[*index];
    if (mapping.unmapped_by != 0)
      return rules.undefined(Mistake::not_mapped, mapping.unmapped_by,
                             "the host writes through a pointer after its unmap", "5.5.4");
    rules.left_out_if(
        !state.order.is_done(mapping.command) || (mapping.flags & map_write_flags) == 0,
        "the mapping is not ready for writing");
    return;
  }
  if (rules.left_out_if(state.life(place->object)->references == 0, "its object is released"))
    return;
  const bool is_mapped =
      std::any_of(memory.open_maps.begin(), memory.open_maps.end(), [&](std::uint32_t index) {
        const Mapping& mapping = state.mappings[index];
        return state.order.is_done(mapping.command) && (mapping.flags & map_write_flags) != 0 &&
               mapping.place.region.offset <= place->region.offset &&
               place->region.end() <= mapping.place.region.end();
      });
  if (is_mapped && memory.type == 0) return;
  if (rules.left_out_if(is_busy(state, *place->storage), "a command may be using the memory") ||
      (memory.flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0)
    return;
  rules.report(Mistake::host_memory_changed, false, state.life(place->object)->made_by,
               fmt::format("the host changed the memory of {} without mapping it",
                           trace::name_of(place->object)),
               memory.type == 0 ? "5.6.1" : "5.2.1");
}

}  // namespace clbench::model
