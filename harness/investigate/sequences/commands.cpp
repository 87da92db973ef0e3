#include "harness/investigate/sequences/commands.hpp"

#include <algorithm>

#include "harness/investigate/sequences/actions.hpp"
#include "harness/judge/model/rules.hpp"

namespace clbench::sequences {
namespace {

using model::CommandId;
using StorageUses = std::vector<std::pair<const model::Storage*, bool>>;  ///< true for a write

bool is_referenced(const Generator& generator, Object object) {
  return object && generator.state().life(object)->references > 0;
}

/// A map, an unmap and a migration count as writes, since no command may overlap them.
StorageUses storage_uses(const model::State& state, const Call& call) {
  if (const auto mapping = model::mapping_closed_by(state, call))
    return {{state.mappings[*mapping].place.storage.get(), true}};
  const auto* buffer = model::State::find(state.command_buffers, call["command_buffer"].object);
  StorageUses uses;
  for (const model::Effect& effect :
       buffer != nullptr ? buffer->effects : std::vector{effect_of(state, call)}) {
    if (effect.from) uses.emplace_back(effect.from->storage.get(), !call["map_flags"].is_null());
    if (effect.to) uses.emplace_back(effect.to->storage.get(), true);
    for (const auto& touch : effect.touches) uses.emplace_back(touch.place.storage.get(), true);
  }
  return uses;
}

/// Mapped memory may be read if it is mapped for reading, and its object may be mapped again.
bool respects_mappings(const model::State& state, const Call& call, const StorageUses& uses) {
  if (model::mapping_closed_by(state, call)) return true;
  return std::ranges::none_of(state.mappings, [&](const model::Mapping& mapping) {
    const bool maps_again =
        !call["map_flags"].is_null() && call.args[1].object == mapping.place.object;
    return mapping.unmapped_by == 0 && !maps_again &&
           std::ranges::any_of(uses, [&](const auto& use) {
             return use.first == mapping.place.storage.get() &&
                    (use.second || mapping.flags != CL_MAP_READ);
           });
  });
}

/// Returns an event that completes only after the command has.
Object event_after(Generator& generator, CommandId id) {
  const model::Command& command = generator.state().commands[id];
  if (is_referenced(generator, command.event)) return command.event;
  return is_referenced(generator, command.queue) ? add_marker(generator, command.queue)
                                                 : generator.last_markers.at(command.queue);
}

/// A command may wait for an event of another queue only once that queue has been flushed.
void flush_queue_of(Generator& generator, Object event, Object waiting_queue) {
  const model::State& state = generator.state();
  const CommandId id = state.events.at(event.key());
  const Object queue = state.commands[id].queue;
  if (queue && queue != waiting_queue &&
      state.queues.at(queue.key()).flushed < state.order.position(id))
    generator.add(clFlush, {{"command_queue", queue}});
}

std::vector<Arg> wait_list(Generator& generator, Object queue, const StorageUses& uses) {
  const model::State& state = generator.state();
  std::vector<Object> events;
  for (const auto& [storage, writes] : uses) {
    for (const Generator::MemoryUse& earlier : generator.memory_uses[storage]) {
      const bool is_ordered =
          state.commands[earlier.command].queue == queue &&
          (is_in_order(generator, queue) || generator.before_barrier.contains(earlier.command));
      if ((writes || earlier.writes) && !is_ordered && !state.order.is_done(earlier.command))
        events.push_back(event_after(generator, earlier.command));
    }
  }
  if (generator.choose.flag(" that waits for a user event", 3)) {
    const std::vector<Object> unset = unset_user_events(generator);
    events.push_back(unset.empty() || generator.choose.flag("a second user event", 2)
                         ? generator.add(clCreateUserEvent, {{"context", generator.context}})
                         : generator.one_of("user event", unset));
  }
  if (const std::vector<Object> all = generator.live(Kind::event);
      !all.empty() && generator.choose.flag(" with a wait list", 3)) {
    events.insert(events.begin(), generator.one_of("first awaited", all));
    if (generator.choose.number("awaited", 0, 1) != 0)
      events.push_back(generator.one_of("last awaited", all));
  }
  std::vector<Arg> list;
  for (const Object event : events) {
    if (std::ranges::count(list, event, &Arg::object) != 0) continue;
    flush_queue_of(generator, event, queue);
    list.emplace_back(event);
  }
  return list;
}

void note_order(Generator& generator, const Call& call, const StorageUses& uses) {
  const model::State& state = generator.state();
  const auto id = static_cast<CommandId>(state.commands.size() - 1);
  for (const auto& [storage, writes] : uses) {
    // A write has waited for every earlier use, so later commands need only wait for the write.
    if (writes) generator.memory_uses[storage].clear();
    generator.memory_uses[storage].push_back({id, writes});
  }
  const model::Order::Kind kind = model::order_kind_of(call);
  if (!kind.is_barrier) return;
  const std::vector<CommandId> awaited = state.awaited_by(call);
  for (CommandId earlier = 0; earlier < id; ++earlier) {
    if (state.commands[earlier].queue == state.commands[id].queue &&
        (kind.waits_for_all || std::ranges::count(awaited, earlier) != 0))
      generator.before_barrier.insert(earlier);
  }
}

/// Adds the command as one that blocks, if the host can wait for it.
void add_blocking(Generator& generator, const Call& plain) {
  Call call = plain;
  call.args[call.prototype().blocking.value()] = CL_TRUE;
  if (!generator.is_valid(call)) {
    if (call.event() || call.result.object || !generator.may_provoke() ||
        !generator.waits_for_host(call) ||
        !generator.choose.flag(" that blocks until another thread sets a user event", 3)) {
      generator.add_or_spoil(plain);
    } else {
      generator.add_blocked(call, [&] { set_all_user_events(generator); });
    }
    return;
  }
  // Before OpenCL 2.2 a blocking write could return once it had copied its data. The case above
  // shows for certain whether a driver still does so. Here nothing relies on it, since the same
  // bug would come back as many different races.
  const bool writes = !call["ptr"].data().empty() || !call["src_ptr"].data().empty();
  for (CommandId id = generator.state().commands.size(); writes && id-- > 0;)
    wait_for(generator, id);
  generator.add_or_spoil(call);
  if (writes) generator.add(clFinish, {{"command_queue", call.args[0]}});
}

}  // namespace

Object create_queue(Generator& generator) {
  Chooser& choose = generator.choose;
  if (!generator.live(Kind::queue).empty()) choose.note("a second queue");
  const Word available = generator.limit(CL_DEVICE_QUEUE_PROPERTIES);
  Word properties = 0;
  if ((available & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0 &&
      choose.flag("an out-of-order queue", 1))
    properties |= CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  if (choose.flag("a queue with profiling", 2)) properties |= CL_QUEUE_PROFILING_ENABLE;
  Args args{{"context", generator.context},
            {"device", generator.one_of("device", generator.devices)}};
  if (generator.device.version < 20 || !choose.flag("clCreateCommandQueueWithProperties", 2)) {
    args.emplace_back("properties", properties);
    return generator.add(clCreateCommandQueue, args);
  }
  if (properties != 0 || choose.number("empty list", 0, 1) != 0)
    args.emplace_back("properties", Arg::list({CL_QUEUE_PROPERTIES, properties, 0}));
  return generator.add(clCreateCommandQueueWithProperties, args);
}

Object some_queue(Generator& generator) {
  return generator.some("queue", Kind::queue, {}, create_queue);
}

bool is_in_order(const Generator& generator, Object queue) {
  const Word properties = generator.state().queues.at(queue.key()).properties;
  return (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
}

std::vector<Object> unset_user_events(const Generator& generator) {
  const model::State& state = generator.state();
  return generator.live(Kind::event, [&](Object event) {
    const CommandId id = state.events.at(event.key());
    return !state.commands[id].queue && state.order.is_held(id);
  });
}

void enqueue(Generator& generator, Function function, Args args) {
  const model::State& state = generator.state();
  const trace::Prototype& prototype = prototype_of(function);
  record_if_chosen(generator, function, args);
  if (prototype.find("command_queue")) args.emplace_back("command_queue", some_queue(generator));
  // A command buffer is run again only once it is known to be done.
  if (prototype.event && (function == clEnqueueMarker || !prototype.find("command_queue") ||
                          generator.choose.flag(" with an event", 1)))
    args.emplace_back("event", Builder::wanted());
  Call call = generator.make(function, args);
  if (!generator.is_valid(call)) generator.add_or_spoil(call);
  const StorageUses uses = storage_uses(state, call);
  require(respects_mappings(state, call, uses));
  if (prototype.find("event_wait_list")) {
    std::vector<Arg> events = wait_list(generator, state.queue_of(call), uses);
    call.at("num_events_in_wait_list") = events.size();
    if (!events.empty()) call.at("event_wait_list") = Arg::list(std::move(events));
  }
  if (prototype.blocking && generator.choose.flag(" that blocks", 1)) {
    add_blocking(generator, call);
  } else {
    generator.add_or_spoil(call);
  }
  note_order(generator, call, uses);
}

bool wait_for(Generator& generator, CommandId command) {
  const model::Order& order = generator.state().order;
  if (order.is_done(command) || order.is_held(command)) return order.is_done(command);
  const Call wait = generator.make(clWaitForEvents,
                                   {{"event_list", Arg::list({event_after(generator, command)})}});
  if (generator.is_valid(wait)) generator.add(wait);
  return order.is_done(command);
}

Object add_marker(Generator& generator, Object queue) {
  return generator.add(
      generator.device.version < 12 ? clEnqueueMarker : clEnqueueMarkerWithWaitList,
      {{"command_queue", queue}, {"event", Builder::wanted()}});
}

}  // namespace clbench::sequences
