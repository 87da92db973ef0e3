// Markers, barriers, user events, waits and callbacks.

#include "harness/investigate/sequences/actions.hpp"
#include "harness/investigate/sequences/commands.hpp"

namespace clbench::sequences {
namespace {

Arg some_events(Generator& generator) {
  std::vector<Arg> events{some_event(generator)};
  const Object second = generator.some("second event", Kind::event);
  if (second != events[0].object && generator.choose.flag(" of several events", 2))
    events.emplace_back(second);
  return Arg::list(std::move(events));
}

}  // namespace

Function chosen_function(Generator& generator, const std::vector<Function>& functions) {
  const Function function = functions[generator.choose.alternative(
      "function", functions.size(), 1, [&](std::size_t index) {
        return prototype_of(functions[index]).version <= generator.device.version
                   ? std::optional<std::string>("")
                   : std::nullopt;
      })];
  generator.about(function);
  return function;
}

Object some_event(Generator& generator) {
  return generator.some("event", Kind::event, {},
                        [](Generator& same) { return add_marker(same, some_queue(same)); });
}

void enqueue_marker_or_barrier(Generator& generator) {
  const Function function =
      chosen_function(generator, {clEnqueueMarkerWithWaitList, clEnqueueBarrierWithWaitList,
                                  clEnqueueMarker, clEnqueueBarrier, clEnqueueWaitForEvents});
  Args args;
  if (function == clEnqueueWaitForEvents) {
    const Arg events = some_events(generator);
    for (const Object queue : generator.live(Kind::queue))
      generator.add(clFlush, {{"command_queue", queue}});
    args.emplace_back("event_list", events);
  }
  enqueue(generator, function, args);
}

void set_user_event(Generator& generator) {
  generator.about(clSetUserEventStatus);
  const Object event = generator.choose.flag(" of any event", 8)
                           ? some_event(generator)
                           : generator.one_of("event", unset_user_events(generator));
  generator.add_or_spoil(clSetUserEventStatus, {{"event", event}});
}

void set_all_user_events(Generator& generator) {
  // The newest goes first, so that what it held must still wait for the older ones.
  const std::vector<Object> unset = unset_user_events(generator);
  for (auto event = unset.rbegin(); event != unset.rend(); ++event)
    generator.add(clSetUserEventStatus, {{"event", *event}});
}

void wait_on_host(Generator& generator) {
  const Function function = chosen_function(generator, {clFinish, clWaitForEvents, clFlush});
  if (function == clWaitForEvents) {
    generator.add_or_spoil(function, {{"event_list", some_events(generator)}});
  } else {
    generator.add_or_spoil(function, {{"command_queue", some_queue(generator)}});
  }
}

void wait_on_another_thread(Generator& generator) {
  const Function function = chosen_function(generator, {clFinish, clWaitForEvents});
  generator.choose.note(" that blocks until another thread sets a user event");
  const Args args = function == clFinish ? Args{{"command_queue", some_queue(generator)}}
                                         : Args{{"event_list", some_events(generator)}};
  generator.add_blocked(generator.make(function, args), [&] { set_all_user_events(generator); });
}

void set_callback(Generator& generator) {
  const Function function = chosen_function(
      generator,
      {clSetEventCallback, clSetMemObjectDestructorCallback, clSetContextDestructorCallback});
  Args args{{"pfn_notify", Builder::wanted()}, {"user_data", 1}};
  if (function == clSetEventCallback) {
    constexpr std::array<Word, 3> statuses{CL_COMPLETE, CL_RUNNING, CL_SUBMITTED};
    const Object event = some_event(generator);
    // A user event goes from CL_SUBMITTED straight to CL_COMPLETE.
    const model::State& state = generator.state();
    const bool is_of_command = bool(state.commands[state.events.at(event.key())].queue);
    args.emplace_back("event", event);
    args.emplace_back(
        "command_exec_callback_type",
        generator.choose.constant("execution_status", statuses, 1, " for ", [&](Word status) {
          return is_of_command || status == CL_COMPLETE;
        }));
  } else if (function == clSetMemObjectDestructorCallback) {
    args.emplace_back("memobj", generator.some("buffer", Kind::mem, {}, create_buffer));
  } else {
    args.emplace_back("context", generator.context);
  }
  generator.add_or_spoil(function, args);
}

}  // namespace clbench::sequences
