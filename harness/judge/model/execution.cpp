// Carries out commands on the model's memory, and finds the hazards between them.

#include "plans/trace/opencl.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/judge/model/state.hpp"
#include "plans/trace/text.hpp"

namespace clbench::model {
namespace {

/// For each storage, so that a command costs constant time.
constexpr std::size_t most_accesses = 64;

bool covers(const Region& outer, const Region& inner) {
  return outer == inner ||
         (outer.row_count() == 1 && outer.offset <= inner.offset && inner.end() <= outer.end());
}

bool is_for_writing(const Mapping& mapping) {
  return (mapping.flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)) != 0;
}

/// One command's accesses.
class Execution {
 public:
  Execution(State& state, CommandId id)
      : state_(state), id_(id), command_(state.commands[id]), doubtful_(command_.contested) {}

  void run(const Effect& effect) {
    if (effect.maps) return map(effect);
    if (effect.unmaps) return unmap(*effect.unmaps);
    if (effect.host) access_host(*effect.host);
    if (effect.from) access(*effect.from, false, true);
    if (effect.to) access(*effect.to, true, true);
    for (const Effect::Touch& touch : effect.touches) {
      if (touch.access.may_read || touch.access.may_write)
        access(touch.place, touch.access.may_write, touch.access.certain);
    }
    if (!state_.predicts_bytes) return;
    for (const Effect::Touch& touch : effect.touches) {
      if (!touch.keeps_contents) write(touch.place, {});
    }
    if (effect.to) write(*effect.to, value_of(effect));
    if (effect.from && effect.arrives.object) expect_arrival(effect);
  }

 private:
  Pieces value_of(const Effect& effect) {
    if (doubtful_) return {};
    if (effect.from) return contents_of(state_, *effect.from->storage).read(effect.from->region);
    const bool repeats = effect.value && effect.value->data.size() > 0;
    return {{effect.to->region.packed_size(), repeats ? effect.value : nullptr}};
  }

  void write(const Place& place, Pieces pieces) {
    for (Piece& piece : pieces) {
      piece.call = command_.call;
      piece.function = command_.function;
    }
    contents_of(state_, *place.storage).write(place.region, pieces);
  }

  void expect_arrival(const Effect& effect) {
    Pieces bytes = value_of(effect);
    if (std::any_of(bytes.begin(), bytes.end(), [](const Piece& piece) { return piece.source; }))
      state_.coming[id_] = {state_.epoch,
                            {command_.call, command_.function, effect.arrives, std::move(bytes)}};
  }

  /// The specification calls this an error, but drivers let it pass. It makes no such rule for SVM.
  void check_overlapping_maps(const Mapping& mapping) {
    if (!is_for_writing(mapping) || state_.memory(mapping.place.object)->type == 0) return;
    for (const std::uint32_t index : mapping.place.storage->mapped) {
      const Mapping& other = state_.mappings[index];
      if (other.unmapped_by != 0 || !is_for_writing(other) ||
          state_.memory(other.place.object)->type == 0 ||
          !overlap(other.place.region, mapping.place.region))
        continue;
      doubt();
      const std::string code = trace::status_text(CL_INVALID_OPERATION);
      state_.report({Mistake::invalid_call, true, command_.call, other.mapped_by,
                     fmt::format("{} is invalid: it maps bytes of {} for writing that are already "
                                 "mapped for writing ({})",
                                 name(), trace::name_of(mapping.place.object), code),
                     "5.5.4", code});
      return;
    }
  }

  void map(const Effect& effect) {
    const Mapping& mapping = state_.mappings[*effect.maps];
    check_overlapping_maps(mapping);
    note(mapping.place, is_for_writing(mapping), true);
    if (is_for_writing(mapping)) mapping.place.storage->unmapped_change = 0;
    mapping.place.storage->mapped.push_back(*effect.maps);
    if (!state_.predicts_bytes) return;
    if ((mapping.flags & CL_MAP_WRITE_INVALIDATE_REGION) != 0) write(mapping.place, {});
    if ((mapping.flags & (CL_MAP_READ | CL_MAP_WRITE)) != 0) expect_arrival(effect);
  }

  void unmap(std::uint32_t index) {
    const Mapping& mapping = state_.mappings[index];
    std::erase(mapping.place.storage->mapped, index);
    note(mapping.place, is_for_writing(mapping), true);
    if (doubtful_) write(mapping.place, {});
  }

  void doubt() {
    doubtful_ = true;
    ++state_.epoch;
  }

  void access_host(const Storage::Access& access) {
    auto& accesses = state_.host_accesses;
    std::erase_if(accesses, [&](const Storage::Access& earlier) {
      return state_.order.is_done(earlier.command);
    });
    for (const Storage::Access& earlier : accesses) {
      if ((access.writes || earlier.writes) && overlap(access.region, earlier.region) &&
          state_.order.before(earlier.command, id_) == Order::Known::no)
        report_hazard("the host's memory", access, earlier);
    }
    if (accesses.size() == most_accesses) accesses.pop_front();
    accesses.push_back(access);
  }

  /// Only the host's change can have reached a command that reads all of the memory, unless a
  /// driver wrote an earlier command's results back late.
  void check_unmapped_change(const Place& place, bool writes, bool certain) {
    Storage& storage = *place.storage;
    const Memory& memory = *state_.memory(place.object);
    if (storage.unmapped_change != 0 && certain && !writes && memory.offset == 0 &&
        !state_.life(place.object)->parent && place.region.packed_size() >= memory.size) {
      const trace::DeviceInfo* device =
          state_.device_info(state_.queues.at(command_.queue.key()).device);
      const bool is_cpu = device != nullptr && device->number(CL_DEVICE_TYPE) == CL_DEVICE_TYPE_CPU;
      state_.report(
          {Mistake::host_memory_changed, is_cpu || !storage.was_written,
           std::exchange(storage.unmapped_change, 0), state_.life(place.object)->made_by,
           fmt::format("the host changed the memory of {} without mapping it, and {} reads it",
                       trace::name_of(place.object), name()),
           memory.type == 0 ? "5.6.1" : "5.2.1"});
    }
    if (!writes) return;
    storage.unmapped_change = 0;
    storage.was_written = true;
  }

  void access(const Place& place, bool writes, bool certain) {
    check_unmapped_change(place, writes, certain);
    const Memory& memory = *state_.memory(place.object);
    const bool is_fine_grained =
        memory.type == 0 && (memory.flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0;
    for (const std::uint32_t index : place.storage->mapped) {
      const Mapping& mapping = state_.mappings[index];
      if (!writes && !is_for_writing(mapping)) continue;
      const bool shares_bytes = overlap(mapping.place.region.simplified(), place.region);
      // Sub-buffers of one buffer are apart, and the rule is not made for SVM.
      const bool related =
          memory.type != 0 && (mapping.place.object == place.object ||
                               state_.life(mapping.place.object)->parent == place.object ||
                               state_.life(place.object)->parent == mapping.place.object);
      if (!shares_bytes && !related) continue;
      doubt();
      if (is_fine_grained) break;
      state_.report({Mistake::used_while_mapped, certain && shares_bytes && memory.type != 0,
                     command_.call, mapping.mapped_by,
                     fmt::format("{} {} {} while it is mapped for {}", name(),
                                 verb(writes, certain), trace::name_of(place.object),
                                 is_for_writing(mapping) ? "writing" : "reading"),
                     "5.5.4"});
      break;
    }
    note(place, writes, certain);
  }

  void note(const Place& place, bool writes, bool certain) {
    Storage& storage = *place.storage;
    const Storage::Access access{id_, place.region.simplified(), writes, certain};
    while (!storage.untracked.empty() && state_.order.is_done(storage.untracked.back()))
      storage.untracked.pop_back();
    if (!storage.untracked.empty()) doubt();
    std::erase_if(storage.accesses, [&](const Storage::Access& earlier) {
      if (state_.order.is_done(earlier.command)) return true;
      const bool conflicts = writes || earlier.writes;
      const bool replaces = (writes || !earlier.writes) && (certain || !earlier.certain) &&
                            covers(access.region, earlier.region);
      if (!conflicts && !replaces) return false;
      if (earlier.command == id_) return replaces;
      const auto ordered = state_.order.before(earlier.command, id_);
      if (ordered == Order::Known::yes) return replaces;
      if (conflicts) race(place, access, earlier, ordered);
      return false;
    });
    if (storage.accesses.size() == most_accesses) make_room(storage);
    storage.accesses.push_back(access);
  }

  void race(const Place& place, const Storage::Access& access, const Storage::Access& earlier,
            Order::Known ordered) {
    if (!overlap(access.region, earlier.region)) {
      // Even apart, a buffer and its sub-buffers or images must not be used at once.
      if (place.storage->views > 1) doubt();
      return;
    }
    doubt();
    if (access.writes && earlier.writes)
      state_.racing_writers.insert({command_.call, state_.commands[earlier.command].call});
    if (ordered == Order::Known::no) report_hazard(trace::name_of(place.object), access, earlier);
  }

  /// A command has one finding at most, unless a certain one follows one that is not.
  void report_hazard(std::string_view memory, const Storage::Access& access,
                     const Storage::Access& earlier) {
    const Command& other = state_.commands[earlier.command];
    const bool certain = access.certain && earlier.certain;
    if (other.contested || command_.contested ||
        std::exchange(certain ? reported_certain_ : reported_, true))
      return;
    reported_ = true;
    state_.report({Mistake::hazard, certain, command_.call, other.call,
                   fmt::format("{} {} bytes of {} that {} {}, and nothing orders the two", name(),
                               verb(access.writes, access.certain), memory, name_of(other),
                               verb(earlier.writes, earlier.certain)),
                   other.queue == command_.queue ? "5.14" : "A.1",
                   std::min(name(), name_of(other)) + ' ' + std::max(name(), name_of(other))});
  }

  /// Merges the oldest access into a later one of its in-order queue, or else stops tracking it.
  void make_room(Storage& storage) {
    const Storage::Access oldest = storage.accesses.front();
    storage.accesses.erase(storage.accesses.begin());
    for (Storage::Access& later : storage.accesses) {
      if (!state_.order.share_in_order_queue(oldest.command, later.command)) continue;
      const Word start = std::min(oldest.region.offset, later.region.offset);
      later.region = {start, std::max(oldest.region.end(), later.region.end()) - start};
      later.writes = later.writes || oldest.writes;
      later.certain = false;
      return;
    }
    storage.untracked.push_back(oldest.command);
  }

  std::string name_of(const Command& command) const {
    const Kernel* kernel = State::find(state_.kernels, command.kernel);
    return kernel != nullptr ? "the kernel " + kernel->name
                             : std::string(trace::prototype_of(command.function).name);
  }

  std::string name() const { return name_of(command_); }

  static std::string_view verb(bool writes, bool certain) {
    if (certain) return writes ? "writes" : "reads";
    return writes ? "may write" : "may read";
  }

  State& state_;
  CommandId id_;
  const Command& command_;
  bool doubtful_;
  bool reported_ = false;
  bool reported_certain_ = false;
};

}  // namespace

Contents& contents_of(const State& state, Storage& storage) {
  if (std::exchange(storage.epoch, state.epoch) != state.epoch) storage.contents.clear();
  return storage.contents;
}

bool is_busy(const State& state, const Storage& storage) {
  const auto is_running = [&](CommandId command) { return !state.order.is_done(command); };
  return storage.held_commands > 0 ||
         std::any_of(storage.untracked.rbegin(), storage.untracked.rend(), is_running) ||
         std::any_of(storage.accesses.begin(), storage.accesses.end(),
                     [&](const Storage::Access& access) { return is_running(access.command); });
}

std::optional<Place> written_place(const State& state, const Call& call) {
  const Arg& pointer = call["ptr"];
  const Word size = call["size"].number;
  std::optional<Place> place;
  if (const auto* index = State::find(state.mapping_indices, pointer.object)) {
    place = state.mappings[*index].place;
    if (pointer.number == 0 && size == place->region.packed_size()) return place;
  } else {
    const Object* owner = State::find(state.host_owners, pointer.object);
    const Object object = owner != nullptr ? *owner : pointer.object;
    if (const Memory* memory = state.memory(object))
      place = Place{object, memory->storage, {memory->offset, memory->size}};
  }
  if (!place) return std::nullopt;
  const Region whole = place->region.simplified();
  if (whole.row_count() != 1 || trace::saturated_sum(pointer.number, size) > whole.width)
    return std::nullopt;
  place->region = {whole.offset + pointer.number, size};
  return place;
}

void execute(State& state, CommandId command) {
  Execution execution(state, command);
  for (const Effect& effect : std::exchange(state.commands[command].effects, {}))
    execution.run(effect);
}

}  // namespace clbench::model
