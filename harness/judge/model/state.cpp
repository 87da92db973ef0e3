#include "plans/trace/opencl.hpp"

#include "harness/judge/model/state.hpp"

namespace clbench::model {

Object State::context_of(Object object) const {
  if (object.kind == Kind::context) return object;
  const Life* found = life(object);
  return found == nullptr ? Object() : found->context;
}

Object State::context_of(const Call& call) const {
  if (call.function == Function::callback) {
    const Callback* callback = find(callbacks, call.args[0].object);
    return callback == nullptr ? Object() : context_of(callback->subject);
  }
  for (const Arg& arg : call.args) {
    const Object first = arg.object ? arg.object : arg.item(0).object;
    if (const Object context = first ? context_of(first) : Object()) return context;
  }
  return {};
}

Object State::queue_of(const Call& call) const {
  if (!call.args.empty() && call.args[0].object.kind == Kind::queue) return call.args[0].object;
  if (const Object given = call["queues"].item(0).object) return given;
  const CommandBuffer* buffer = find(command_buffers, call["command_buffer"].object);
  return buffer == nullptr ? Object() : buffer->queue;
}

const trace::DeviceInfo* State::device_info(Object device) const {
  while (device) {
    if (const auto info = device_infos.find(device); info != device_infos.end())
      return &info->second;
    const Life* made = life(device);
    device = made == nullptr ? Object() : made->parent;
  }
  return device_infos.empty() ? nullptr : &device_infos.begin()->second;
}

const trace::DeviceInfo* State::device_info(const Call& call) const {
  if (device_infos.size() <= 1) return device_info(Object());
  if (const Queue* queue = find(queues, queue_of(call))) return device_info(queue->device);
  for (const Arg& arg : call.args) {
    if (arg.object.kind == Kind::device) return device_info(arg.object);
  }
  const Context* context = find(contexts, context_of(call));
  return device_info(context == nullptr || context->devices.empty() ? Object()
                                                                    : context->devices[0]);
}

const trace::KernelInfo* State::kernel_info(Object kernel) const {
  const auto info = kernel_infos.find(kernel);
  return info == kernel_infos.end() ? nullptr : &info->second;
}

std::vector<CommandId> State::awaited_by(const Call& call) const {
  std::vector<CommandId> awaited_commands;
  for (const Arg& event : call.wait_list()) {
    if (const CommandId* command = find(events, event.object)) awaited_commands.push_back(*command);
  }
  return awaited_commands;
}

void State::report(Finding finding) {
  // A call outside the table may have made, retained or waited for anything.
  finding.certain = finding.certain && saw_every_call;
  findings.push_back(std::move(finding));
}

Order::Kind order_kind_of(const Call& call) {
  const unsigned type = call.prototype().command_type;
  const bool is_barrier = type == CL_COMMAND_BARRIER;
  return {(is_barrier || type == CL_COMMAND_MARKER) && call.wait_list().empty(), is_barrier};
}

std::optional<Word> property(const Arg& list, Word name) {
  for (std::size_t i = 0; i + 1 < list.items().size(); i += 2) {
    if (list.item(i).number == name) return list.item(i + 1).number;
  }
  return std::nullopt;
}

Word queue_properties(const Call& call) {
  const Arg& given = call["properties"];
  return call.function == Function::clCreateCommandQueue
             ? given.number
             : property(given, CL_QUEUE_PROPERTIES).value_or(0);
}

}  // namespace clbench::model
