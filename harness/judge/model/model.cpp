#include "harness/judge/model/rules.hpp"

#include "harness/judge/model/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "plans/trace/text.hpp"

namespace clbench::model {
namespace {

using enum Function;

std::optional<CommandId> held_command(const State& state, const Wait& wait) {
  for (const CommandId command : wait.commands) {
    if (state.order.is_held(command)) return command;
  }
  return wait.queue ? state.order.held_in(wait.queue->first, wait.queue->second) : std::nullopt;
}

void note_flush(State& state, Object name) {
  if (Queue* queue = State::find(state.queues, name))
    queue->flushed = state.order.length(queue->id);
}

/// Whether the call would make an object under a name that is taken, as no recorded one does.
bool reuses_name(const State& state, const Call& call) {
  if (call.prototype().action == trace::Action::query) return false;
  bool reuses = false;
  trace::for_each_made(call, [&](Object object) {
    reuses = reuses || state.life(object) != nullptr || object == call["in_device"].object ||
             State::find(state.callbacks, object) != nullptr;
  });
  return reuses;
}

void note_failure(State& state, const Call& call) {
  if (call.function == clBuildProgram || call.function == clCompileProgram) {
    if (Program* program = State::find(state.programs, call.args[0].object))
      program->built = Program::Built::unknown;
  }
  // A link that fails may still return a program, for the sake of its log.
  if (call.function != clLinkProgram || !call.result.object) return;
  update(state, call, {});
  state.programs.at(call.result.object.key()).built = Program::Built::unknown;
}

}  // namespace

Model::Model(bool predicts_bytes) : state_(std::make_unique<State>()) {
  state_->predicts_bytes = predicts_bytes;
}

Model::~Model() = default;

void Model::describe(Object device, trace::DeviceInfo info) {
  state_->device_infos[device] = std::move(info);
}

void Model::describe(Object kernel, trace::KernelInfo info) {
  state_->kernel_infos[kernel] = std::move(info);
}

void Model::describe_next_launch(std::shared_ptr<const Footprint> footprint) {
  state_->next_launch = std::move(footprint);
}

Expectation Model::expect(const Call& call) const {
  if (reuses_name(*state_, call))
    return {.result = Result::undefined, .reason = "the trace makes two objects of one name"};
  return expectation_of(*state_, call);
}

void Model::begin(const Call& call, const Expectation& expected) {
  State& state = *state_;
  for (const Finding& finding : expected.findings) state.report(finding);
  if (call.function == callback) {
    Callback* running = State::find(state.callbacks, call.args[0].object);
    if (running == nullptr) return;
    running->has_run = true;
    state.running_callbacks[call.thread] = call.args[0].object;
  }
  for (const Object queue : expected.flushes) note_flush(state, queue);
  // What the host learns from a callback or a status holds for the calls that follow at once.
  const CommandId* polled = State::find(state.events, expected.waits_for);
  if (polled != nullptr && !call.failed()) {
    state.order.complete(*polled, state.newly_done);
    state.commands[*polled].status_may_lag = call.function == callback;
  }
  if (call.prototype().action == trace::Action::query) {
    Life* answered = State::find(state.lives, call["param_value"].item(0).object);
    if (answered != nullptr && answered->references == 0) answered->answered_since_release = true;
    return;
  }
  if (expected.result == Result::undefined) return;
  if (call.failed()) return note_failure(state, call);
  const bool is_valid = expected.result != Result::refused;
  const bool moves_memory = call.prototype().command_type != 0;
  if (is_valid || (call.status && !moves_memory)) {
    update(state, call, expected);
  } else if (call.status) {
    // The driver took an invalid command, whose regions mean nothing. Only its order is kept.
    Call marker{
        .function = clEnqueueMarkerWithWaitList, .number = call.number, .thread = call.thread};
    const trace::Prototype& prototype = call.prototype();
    marker.args = {state.queue_of(call), 0,
                   prototype.wait_list ? call.args[*prototype.wait_list] : Arg(),
                   prototype.event ? call.args[*prototype.event] : Arg()};
    update(state, marker, expected);
    ++state.epoch;
  }
  if (const auto wait = state.waits.find(call.thread); wait != state.waits.end() && call.blocks()) {
    note_flush(state, state.queue_of(call));
    for (const CommandId command : wait->second.commands)
      note_flush(state, state.commands[command].queue);
  }
  if (call.blocks())
    std::erase_if(state.awaited, [&](const auto& entry) {
      return state.queues.at(entry.first.key()).flushed >= state.order.position(entry.second.first);
    });
}

bool Model::is_stuck(const Call& call) const {
  const auto wait = state_->waits.find(call.thread);
  return wait != state_->waits.end() && held_command(*state_, wait->second).has_value();
}

std::vector<Arrival> Model::end(const Call& call, const Expectation& expected) {
  State& state = *state_;
  state.next_launch.reset();
  if (call.function == callback) state.running_callbacks.erase(call.thread);
  if (auto node =
          call.blocks() ? state.waits.extract(call.thread) : decltype(state.waits)::node_type()) {
    const Wait& wait = node.mapped();
    const auto held = held_command(state, wait);
    const bool is_lost = expected.result == Result::left_out ||
                         (held && state.commands[state.order.holder(*held)].error != 0);
    if (held && !is_lost && !call.status) {
      const Command& event = state.commands[state.order.holder(*held)];
      state.report({Mistake::never_set, true, call.number, event.call,
                    fmt::format("{} waits for the user event {}, which is never set",
                                call.prototype().name, trace::name_of(event.event)),
                    "5.11"});
    } else if (!held && !call.failed() && (call.status || call.returns_after != Call::never)) {
      const std::size_t known = state.newly_done.size();
      for (const CommandId command : wait.commands) state.order.complete(command, state.newly_done);
      if (wait.queue) state.order.finish(wait.queue->first, wait.queue->second, state.newly_done);
      for (const CommandId command : wait.commands)
        state.commands[command].status_may_lag =
            wait.is_own_command && state.newly_done.size() > known;
    }
  }
  std::vector<Arrival> arrivals;
  std::sort(state.newly_done.begin(), state.newly_done.end());
  for (const CommandId command : state.newly_done) {
    state.running_kernels -= state.commands[command].runs_kernel ? 1 : 0;
    auto coming = state.coming.extract(command);
    if (!coming || coming.mapped().first != state.epoch) continue;
    Arrival& arrival = coming.mapped().second;
    // A mapping whose unmap is on its way can no longer be read.
    const auto* index = State::find(state.mapping_indices, arrival.pointer.object);
    const Memory* svm = state.memory(arrival.pointer);
    const bool is_open = svm != nullptr
                             ? std::any_of(svm->open_maps.begin(), svm->open_maps.end(),
                                           [&](std::uint32_t open) {
                                             return state.mappings[open].command == command;
                                           })
                             : index == nullptr || state.mappings[*index].unmapped_by == 0;
    if (is_open) arrivals.push_back(std::move(arrival));
  }
  state.newly_done.clear();
  return arrivals;
}

void Model::finish() {
  State& state = *state_;
  std::vector<Finding> found;
  std::set<std::uint64_t> awaited_in_vain;
  for (const Finding& finding : state.findings) {
    if (finding.kind == Mistake::never_set) awaited_in_vain.insert(finding.other_call);
  }
  for (const auto& [key, life] : state.lives) {
    const Object object{static_cast<Kind>(key >> 32), static_cast<std::uint32_t>(key)};
    if (life.references > 0)
      found.push_back({Mistake::leak, false, life.made_by, 0,
                       trace::name_of(object) + " is never released", ""});
    const CommandId* event = State::find(state.events, object);
    if (event != nullptr && !state.commands[*event].queue && state.commands[*event].error == 0 &&
        !state.order.waiters(*event).empty() && !awaited_in_vain.contains(life.made_by))
      found.push_back({Mistake::never_set, false, life.made_by,
                       state.commands[state.order.waiters(*event)[0]].call,
                       fmt::format("commands wait for the user event {}, which is never set",
                                   trace::name_of(object)),
                       "5.11", left_undone});
  }
  for (const Storage::Access& access : state.host_accesses) {
    if (!access.writes || state.order.is_done(access.command) ||
        state.order.is_held(access.command))
      continue;
    const Command& read = state.commands[access.command];
    found.push_back({Mistake::used_too_early, false, read.call, 0,
                     fmt::format("the program never waits for a non-blocking {}",
                                 trace::prototype_of(read.function).name),
                     trace::prototype_of(read.function).section, left_undone});
  }
  std::sort(found.begin(), found.end(), [](const Finding& a, const Finding& b) {
    return std::tie(a.call, a.message) < std::tie(b.call, b.message);
  });
  for (Finding& finding : found) state.report(std::move(finding));
}

const std::vector<Finding>& Model::findings() const { return state_->findings; }

bool Model::runs_kernel() const { return state_->running_kernels > 0; }

void follow(Model& model, const trace::Trace& trace, const Preview& preview, const Visitor& visit) {
  for (const auto& [device, info] : trace.devices) model.describe(device, info);
  for (const auto& [kernel, info] : trace.kernels) model.describe(kernel, info);
  std::map<std::size_t, Expectation> open;
  trace::for_each_step(
      trace,
      [&](std::size_t i) {
        const Expectation& expected = open[i] = model.expect(trace.calls[i]);
        if (preview) preview(trace.calls[i], expected);
        model.begin(trace.calls[i], expected);
      },
      [&](std::size_t i) {
        const auto expected = open.extract(i);
        // A trace that was cut short does not show how its last calls ended.
        if (trace.calls_left_out > 0 && trace.calls[i].returns_after == Call::never) return;
        const auto arrivals = model.end(trace.calls[i], expected.mapped());
        if (visit) visit(trace.calls[i], expected.mapped(), arrivals);
      });
  if (trace.calls_left_out == 0) model.finish();
}

std::vector<Finding> analyse(const trace::Trace& trace, const Visitor& visit) {
  Model model(static_cast<bool>(visit));
  follow(model, trace, {}, visit);
  return model.findings();
}

bool is_undefined(const Finding& finding) {
  return finding.certain && finding.kind != Mistake::invalid_call;
}

std::string finding_text(const Finding& finding) {
  const std::string other =
      finding.other_call == 0 ? "" : fmt::format("see call {}; ", finding.other_call);
  return fmt::format(
      "call {}: {}{}", finding.call, finding.message,
      finding.section.empty() ? "" : fmt::format(" ({}API {})", other, finding.section));
}

}  // namespace clbench::model
