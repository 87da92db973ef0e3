#include "harness/judge/model/rules.hpp"

#include "harness/judge/model/probes.hpp"

#include <algorithm>

#include "harness/judge/model/known_kernels.hpp"
#include "harness/judge/model/model.hpp"
#include "plans/trace/builder.hpp"

namespace clbench::model {
namespace {

using enum Function;
using trace::Builder;

/// Follows a trace, and notes the calls to add.
class Prober {
 public:
  Prober(trace::Trace& trace, std::uint32_t least_pause_ms)
      : trace_(trace), builder_(trace::highest_numbers(trace)), least_pause_ms_(least_pause_ms) {
    for (const auto& [device, info] : trace.devices) model_.describe(device, info);
    for (const auto& [kernel, info] : trace.kernels) model_.describe(kernel, info);
  }

  void begin(std::size_t position) {
    Call& call = trace_.calls[position];
    const Expectation& expected = open_[position] = model_.expect(call);
    const State& state = model_.state();
    const bool takes_effect = expected.result <= Result::open && !call.failed();
    if (takes_effect && call.function == clSetUserEventStatus) probe_held_commands(position);
    const CommandId* event = State::find(state.events, call["event"].object);
    if (expected.answer && event != nullptr && state.order.is_held(*event) &&
        state.commands[*event].queue &&
        call["param_name"].number == CL_EVENT_COMMAND_EXECUTION_STATUS)
      call.pause_ms = std::max(call.pause_ms, pause_before(position));
    const auto id = static_cast<CommandId>(state.commands.size());
    model_.begin(call, expected);
    if (state.commands.size() == id) return;
    if (call.prototype().action == trace::Action::enqueue && state.order.is_held(id))
      held_.emplace_back(id, position);
    if (takes_effect && call.function == clEnqueueNDRangeKernel) probe_group_size(position);
  }

  void end(std::size_t position) {
    model_.end(trace_.calls[position], open_.extract(position).mapped());
  }

  std::vector<Call> probed_calls() {
    probe_ending();
    std::vector<Call> calls;
    calls.reserve(trace_.calls.size());
    auto added = added_.begin();
    for (std::size_t position = 0; position <= trace_.calls.size(); ++position) {
      for (; added != added_.end() && added->first == position; ++added) {
        added->second.number = calls.empty() ? 0 : calls.back().number;
        calls.push_back(std::move(added->second));
      }
      if (position < trace_.calls.size()) calls.push_back(std::move(trace_.calls[position]));
    }
    return calls;
  }

 private:
  static constexpr std::uint32_t most_pause_ms = 2000;
  static constexpr int most_probed_events = 64;
  static constexpr std::size_t most_probed_commands = 8;

  /// The calls that the builder has been given go before the call at `position`.
  void add_before(std::size_t position) {
    for (Call& call : builder_.take().calls) {
      // The program's own threads may be blocked.
      call.thread = 0x7fffffff;
      added_.emplace(position, std::move(call));
    }
  }

  /// About as long as the program gave the driver, while the trace's allowance lasts.
  std::uint32_t pause_before(std::size_t position) {
    const Call& last = trace_.calls[position - 1];
    const std::uint64_t idle_ns = trace_.calls[position].start_ns - last.start_ns;
    const auto pause = std::min(static_cast<std::uint32_t>(std::clamp<std::uint64_t>(
                                    idle_ns / 1'000'000, least_pause_ms_, most_pause_ms)),
                                pause_left_ms_);
    pause_left_ms_ -= pause;
    return pause;
  }

  bool is_referenced(Object object) const {
    const Life* life = model_.state().life(object);
    return life != nullptr && life->references > 0;
  }

  void probe_held_commands(std::size_t position) {
    const State& state = model_.state();
    if (++probed_events_ > most_probed_events) return;
    std::erase_if(held_, [&](const auto& held) { return !state.order.is_held(held.first); });
    const bool fails = trace_.calls[position].args[1].number != CL_COMPLETE;
    const auto& waiters =
        state.order.waiters(state.events.at(trace_.calls[position].args[0].object.key()));
    std::set<Object> queues;
    std::vector<Object> events;
    for (auto held = held_.rbegin(); held != held_.rend() && events.size() < most_probed_commands;
         ++held) {
      const Command& command = state.commands[held->first];
      Call& call = trace_.calls[held->second];
      if (!is_referenced(command.queue) || !call.prototype().event ||
          state.contexts.at(state.context_of(command.queue).key()).lost ||
          (fails && (waiters.empty() || waiters.front() != held->first)))
        continue;
      // A bug may need a command that has no event, so only each queue's last is given one.
      if (!call.event() && !queues.contains(command.queue))
        call.at("event") = Arg::list({builder_.fresh(Kind::event)});
      if (call.event() && (!command.event || is_referenced(command.event)))
        events.push_back(call.event());
      queues.insert(command.queue);
    }
    if (events.empty()) return;
    for (const Object queue : queues) builder_.add(clFlush, {{"command_queue", queue}});
    add_before(position);
    for (const Object event : events) {
      builder_.query(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
      builder_.last().pause_ms =
          event == events.front() ? pause_before(position) : least_pause_ms_ / 50;
    }
    add_before(fails ? position + 1 : position);
  }

  void probe_group_size(std::size_t position) {
    const Call& launch = trace_.calls[position];
    const State& state = model_.state();
    const trace::KernelInfo* info = state.kernel_info(launch["kernel"].object);
    if (info == nullptr || info->required_group[0] == 0 || !launch["local_work_size"].is_null() ||
        has_probed_groups_ || known_effect(state, launch))
      return;
    std::vector<Arg> global;
    Word bytes = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const Word required = info->required_group.at(axis);
      const Word size =
          axis < launch["work_dim"].number ? launch["global_work_size"].item(axis).number : 1;
      if (required == 0 || required > 1 << 12 || size == 0 || size % required != 0) return;
      bytes = std::max<Word>(bytes, 3 * sizeof(cl_uint) * std::min(size, 8 * required));
      if (axis < launch["work_dim"].number) global.emplace_back(std::min(size, 8 * required));
    }
    has_probed_groups_ = true;
    const Object context = state.context_of(launch);
    const Object queue = builder_.add(
        clCreateCommandQueue,
        {{"context", context}, {"device", state.queues.at(launch.args[0].object.key()).device}});
    const Object kernel =
        builder_.kernel(context, group_kernel_source(info->required_group), group_kernel_name);
    const Object buffer = builder_.buffer(context, bytes);
    builder_.add(clSetKernelArg, {{"kernel", kernel}, {"arg_value", buffer}});
    builder_.add(
        clEnqueueNDRangeKernel,
        {{"command_queue", queue}, {"kernel", kernel}, {"global_work_size", Arg::list(global)}});
    builder_.add(clEnqueueReadBuffer, {{"command_queue", queue},
                                       {"buffer", buffer},
                                       {"blocking_read", CL_TRUE},
                                       {"size", bytes},
                                       {"ptr", builder_.host()}});
    add_before(position + 1);
  }

  /// Reads the buffers that the trace leaves behind with known bytes, which a program that died may
  /// not have.
  void probe_buffers() {
    constexpr Word most_bytes = 1 << 20;
    constexpr std::size_t most_buffers = 16;
    const State& state = model_.state();
    std::map<Object, Object> queues;
    for (const auto& [key, queue] : state.queues) {
      const Object name{Kind::queue, static_cast<std::uint32_t>(key)};
      if (is_referenced(name))
        queues[state.context_of(name)] = std::max(name, queues[state.context_of(name)]);
    }
    std::set<Object> buffers;
    for (const auto& [key, memory] : state.memories) {
      const Object name{Kind::mem, static_cast<std::uint32_t>(key)};
      const Storage& storage = *memory.storage;
      if (memory.type != CL_MEM_OBJECT_BUFFER || memory.size > most_bytes || !is_referenced(name) ||
          state.life(name)->parent || memory.host_pointer.object ||
          (memory.flags & host_access_flags) != 0 || !storage.mapped.empty() ||
          storage.epoch != state.epoch || !queues.contains(state.context_of(name)))
        continue;
      const Pieces bytes = storage.contents.read({memory.offset, memory.size});
      if (std::any_of(bytes.begin(), bytes.end(), [](const Piece& piece) {
            return piece.source && trace::prototype_of(piece.function).command_type != 0;
          }))
        buffers.insert(name);
      if (buffers.size() > most_buffers) buffers.erase(buffers.begin());
    }
    for (const Object name : buffers)
      builder_.add(clEnqueueReadBuffer, {{"command_queue", queues.at(state.context_of(name))},
                                         {"buffer", name},
                                         {"blocking_read", CL_TRUE},
                                         {"size", state.memory(name)->size},
                                         {"ptr", builder_.host()}});
  }

  void probe_ending() {
    const State& state = model_.state();
    std::set<Object> queues, callbacks;
    bool finishes_all = true;
    for (CommandId id = 0; id < state.commands.size(); ++id) {
      const Object queue = state.commands[id].queue;
      if (state.order.is_done(id) || !queue) continue;
      if (is_referenced(queue)) queues.insert(queue);
      finishes_all = finishes_all && is_referenced(queue) && !state.order.is_held(id);
    }
    for (const Object name : queues) {
      const QueueId queue = state.queues.at(name.key()).id;
      if (!state.order.held_in(queue, state.order.length(queue)))
        builder_.add(clFinish, {{"command_queue", name}});
    }
    for (const auto& [key, registered] : state.callbacks) {
      if (!registered.has_run && registered.function == clSetEventCallback)
        callbacks.insert({Kind::callback, static_cast<std::uint32_t>(key)});
    }
    for (const Object name : callbacks) builder_.add(callback, {{"function", name}});
    if (finishes_all) probe_buffers();
    add_before(trace_.calls.size());
  }

  trace::Trace& trace_;
  Builder builder_;
  std::uint32_t least_pause_ms_;
  Model model_;
  std::map<std::size_t, Expectation> open_;
  std::vector<std::pair<CommandId, std::size_t>> held_;  ///< with the positions of their calls
  std::multimap<std::size_t, Call> added_;
  std::uint32_t pause_left_ms_ = 3 * most_pause_ms;
  int probed_events_ = 0;
  bool has_probed_groups_ = false;
};

}  // namespace

trace::Trace with_probes(trace::Trace trace, std::uint32_t least_pause_ms) {
  Prober prober(trace, least_pause_ms);
  trace::for_each_step(
      trace, [&](std::size_t position) { prober.begin(position); },
      [&](std::size_t position) { prober.end(position); });
  trace.calls = prober.probed_calls();
  return trace;
}

}  // namespace clbench::model
