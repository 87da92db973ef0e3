#include "harness/judge/model/rules.hpp"

#include "harness/run/player/checks.hpp"

#include "harness/run/player/endings.hpp"
#include "plans/trace/text.hpp"

namespace clbench::player {
namespace {

using namespace std::chrono_literals;

/// The specification gives no time limit, so this is far more than any driver has been seen to
/// take.
constexpr auto callback_patience = 20s;

}  // namespace

void check_arrival(const model::Arrival& arrival, Target& target) {
  const Object name = arrival.pointer.object;
  Word size = 0;
  for (const model::Piece& piece : arrival.bytes) size += piece.size;
  const std::uint8_t* start = trace::pointer_of(target.handle(name) + arrival.pointer.number);
  Region region{0, size};
  const auto broken = [&](std::string rule, std::string detail) {
    return drivers_fault({arrival.call, arrival.function, std::move(rule),
                          prototype_of(arrival.function).section, std::move(detail)});
  };
  if (const auto block = target.host_blocks.find(name); block != target.host_blocks.end()) {
    if (!block->second->is_intact(arrival.function == Function::clEnqueueReadBufferRect))
      throw broken("a read changes only its own region of the host's memory",
                   "bytes beside the region have changed");
    start = block->second->start();
    region = block->second->region;
  } else if (name.kind == Kind::mapping && target.has(name)) {
    region = target.mapped_regions.at(name);
    if ((region.rows > 1 && region.row_pitch < region.width) ||
        (region.slices > 1 && region.slice_pitch < region.rows * region.width))
      throw broken("a map gives pitches that hold its rows and slices", "a pitch is too small");
  } else if (!target.has(name)) {
    return;
  }
  if (const auto deviation = judge(arrival, gathered(start, region.simplified())))
    throw drivers_fault(*deviation);
}

void check_early_callbacks(Callbacks& callbacks, const model::State& state, std::uint64_t call) {
  for (const Object name : callbacks.take_news()) {
    const model::Callback* callback = model::State::find(state.callbacks, name);
    const model::Life* life = callback == nullptr ? nullptr : state.life(callback->subject);
    if (life == nullptr) continue;
    const model::Context* context =
        model::State::find(state.contexts, state.context_of(callback->subject));
    if (context == nullptr || context->lost) continue;
    const model::CommandId* command = model::State::find(state.events, callback->subject);
    const bool is_early = command != nullptr
                              ? callback->status == CL_COMPLETE && state.order.is_held(*command) &&
                                    !state.commands[*command].contested
                              : model::is_destructor(callback->function) &&
                                    (life->references > 0 ||
                                     (life->dependents > 0 && callback->subject.kind == Kind::mem));
    if (is_early)
      throw drivers_fault(
          {call, callback->function,
           command != nullptr
               ? "a callback for CL_COMPLETE runs only once its command is complete"
               : "a destructor callback runs only once its object is no longer in use",
           prototype_of(callback->function).section,
           "the callback of " + trace::name_of(callback->subject) + " has run too early"});
  }
}

void check_callback(const Call& entry, const model::Expectation& expected, Callbacks& callbacks) {
  const bool is_due = expected.result == model::Result::succeeds;
  const auto run = callbacks.wait_for(entry.args[0].object, is_due ? callback_patience : 0s);
  if (!run && is_due)
    throw drivers_fault({entry.number, Function::clSetEventCallback,
                         "an event's callback runs once its command has got so far", "5.11",
                         trace::name_of(entry.args[0].object) + " has not run"});
  if (!run) return;
  for (const Object earlier : expected.earlier_callbacks) {
    const auto other = callbacks.wait_for(earlier, 0s);
    if (!other || other->rank > run->rank)
      throw drivers_fault(
          {entry.number, Function::callback,
           "destructor callbacks run in the reverse of the order of their registration", "5.5.1",
           trace::name_of(entry.args[0].object) + " ran before " + trace::name_of(earlier)});
  }
  Call made = entry;
  made.status = CL_SUCCESS;
  made.args[1] = run->status;
  if (run->status < 0 && is_due)
    throw skip_at(entry, "its command was terminated with " + trace::status_text(run->status));
  if (const auto deviation = judge(made, expected)) throw drivers_fault(*deviation);
}

std::int32_t finish_build(const Call& made, Target& target, Callbacks& callbacks) {
  const bool links = made.function == Function::clLinkProgram;
  const Object notify = made["pfn_notify"].object;
  if (!notify || (!links && made.function != Function::clBuildProgram &&
                  made.function != Function::clCompileProgram))
    return CL_SUCCESS;
  const auto status = [&] {
    cl_build_status answer = CL_BUILD_SUCCESS;
    target.ask(Function::clGetProgramBuildInfo,
               {target.handle(links ? made.result.object : made.args[0].object), target.device,
                CL_PROGRAM_BUILD_STATUS, sizeof answer, trace::word_of(&answer)});
    return answer;
  };
  while (status() == CL_BUILD_IN_PROGRESS && !callbacks.wait_for(notify, 100ms)) {
  }
  if (!callbacks.wait_for(notify, callback_patience))
    throw drivers_fault({made.number, made.function, "a build calls its callback when it ends",
                         made.prototype().section, "the callback has not run"});
  return status() == CL_BUILD_ERROR ? CL_BUILD_PROGRAM_FAILURE : CL_SUCCESS;
}

}  // namespace clbench::player
