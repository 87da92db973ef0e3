// Recording commands in command buffers, and running those.

#include <algorithm>

#include "harness/investigate/sequences/actions.hpp"
#include "harness/investigate/sequences/commands.hpp"

namespace clbench::sequences {
namespace {

/// Returns the function that records what `function` enqueues, if there is one.
std::optional<Function> recording_form(Function function) {
  for (const trace::Prototype& prototype : trace::prototypes()) {
    if (prototype.action == trace::Action::record && prototype.command_type != CL_COMMAND_BARRIER &&
        prototype.command_type == prototype_of(function).command_type)
      return prototype.function;
  }
  return std::nullopt;
}

const model::CommandBuffer& command_buffer_of(const Generator& generator, Object name) {
  return generator.state().command_buffers.at(name.key());
}

/// The model follows only in-order queues through a command buffer.
Object create_command_buffer(Generator& generator) {
  const Object queue = generator.some(
      "queue", Kind::queue, [&](Object one) { return is_in_order(generator, one); }, create_queue);
  generator.kept.insert(queue);
  return generator.add(clCreateCommandBufferKHR, {{"queues", Arg::list({queue})}});
}

/// Early revisions of the extension order commands only by their sync points, so each waits for the
/// one before it.
void record(Generator& generator, Object buffer, Function function, Args args) {
  args.insert(args.end(), {{"command_buffer", buffer}, {"sync_point", Builder::wanted()}});
  if (const auto last = generator.last_sync_points.find(buffer);
      last != generator.last_sync_points.end())
    args.emplace_back("sync_point_wait_list", Arg::list({last->second}));
  const Call call = generator.make(function, args);
  generator.add(call);
  generator.last_sync_points[buffer] = call["sync_point"].item(0).object;
  // The texts differ on whether a command buffer keeps its objects in being.
  const auto keep = [&](Object object) { generator.kept.insert(object); };
  trace::for_each_used(call, [&](Object object) {
    if (object != buffer) keep(object);
  });
  if (const auto* kernel = model::State::find(generator.state().kernels, call["kernel"].object)) {
    for (const auto& [index, argument] : kernel->arguments) keep(argument.object);
  }
}

void run(Generator& generator, Object name) {
  const model::CommandBuffer& buffer = command_buffer_of(generator, name);
  if (!buffer.finalized) generator.add(clFinalizeCommandBufferKHR, {{"command_buffer", name}});
  if (buffer.last_run) require(wait_for(generator, *buffer.last_run));
  Args args{{"command_buffer", name}};
  if (generator.choose.flag(" that names its queue", 2))
    args.emplace_back("queues", Arg::list({buffer.queue}));
  enqueue(generator, clEnqueueCommandBufferKHR, args);
}

}  // namespace

void record_if_chosen(Generator& generator, Function function, const Args& args) {
  if (!generator.device.has("cl_khr_command_buffer")) return;
  const std::optional<Function> recording = recording_form(function);
  const bool has_host_memory = std::ranges::any_of(
      args, [](const auto& arg) { return arg.second.object.kind == Kind::host; });
  // The commands for SVM came with revision 0.9.4.
  const bool is_too_new = recording && prototype_of(*recording).name.starts_with("clCommandSVM") &&
                          generator.device.command_buffer_revision < CL_MAKE_VERSION(0, 9, 4);
  if (!recording || has_host_memory || is_too_new ||
      !generator.choose.flag(" in a command buffer", 3))
    return;
  generator.choose.note("a command buffer");
  const Object buffer = generator.some(
      "command buffer", Kind::command_buffer,
      [&](Object one) { return !command_buffer_of(generator, one).finalized; },
      create_command_buffer);
  record(generator, buffer, *recording, args);
  if (generator.choose.flag("clCommandBarrierWithWaitListKHR", 3))
    record(generator, buffer, clCommandBarrierWithWaitListKHR, {});
  throw StepAbandoned();
}

Object some_command_buffer(Generator& generator) {
  require(generator.device.has("cl_khr_command_buffer"));
  generator.choose.note("a command buffer");
  return generator.some("command buffer", Kind::command_buffer, {}, create_command_buffer);
}

void run_command_buffer(Generator& generator) {
  generator.about(clEnqueueCommandBufferKHR);
  run(generator, some_command_buffer(generator));
}

void run_all_command_buffers(Generator& generator) {
  for (const Object name : generator.live(Kind::command_buffer)) {
    const model::CommandBuffer& buffer = command_buffer_of(generator, name);
    if (!buffer.last_run && !buffer.effects.empty()) run(generator, name);
  }
}

}  // namespace clbench::sequences
