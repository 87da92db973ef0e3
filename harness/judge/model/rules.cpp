// The rules that all calls share, and those of contexts, queues, events and callbacks.

#include "harness/judge/model/rules.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "plans/trace/text.hpp"

namespace clbench::model {
namespace {

using enum Function;
using trace::Action;
using trace::Form;
using trace::Parameter;

std::int32_t invalid_code(Kind kind) {
  constexpr std::array<std::int32_t, trace::kind_count> codes{0,
                                                              CL_INVALID_PLATFORM,
                                                              CL_INVALID_DEVICE,
                                                              CL_INVALID_CONTEXT,
                                                              CL_INVALID_COMMAND_QUEUE,
                                                              CL_INVALID_MEM_OBJECT,
                                                              CL_INVALID_SAMPLER,
                                                              CL_INVALID_PROGRAM,
                                                              CL_INVALID_KERNEL,
                                                              CL_INVALID_EVENT,
                                                              CL_INVALID_COMMAND_BUFFER_KHR,
                                                              CL_INVALID_SYNC_POINT_WAIT_LIST_KHR,
                                                              CL_INVALID_VALUE,
                                                              CL_INVALID_VALUE,
                                                              CL_INVALID_VALUE,
                                                              CL_INVALID_VALUE};
  return codes.at(static_cast<std::size_t>(kind));
}

void check_handle(Rules& rules, const Parameter& parameter, const Arg& handle, Object context) {
  const Kind kind = parameter.type.kind;
  if (kind == Kind::mapping || kind == Kind::callback || kind == Kind::sync_point) return;
  if (handle.is_null()) {
    if (kind == Kind::queue && rules.call.prototype().action == Action::record) return;
    const bool is_optional =
        kind == Kind::platform || (kind == Kind::device && rules.call["kernel"].object);
    if (rules.open_if(is_optional, "a null platform or device may stand for the only one")) return;
    rules.refused_if(
        true, parameter.name == "event_wait_list" ? CL_INVALID_EVENT_WAIT_LIST : invalid_code(kind),
        fmt::format("{}{} is NULL", parameter.form == Form::array ? "an item of " : "",
                    parameter.name));
  } else if (!handle.object) {
    rules.undefined(Mistake::unknown_handle, 0,
                    fmt::format("{} is given a {} that no call returned",
                                rules.call.prototype().name, trace::name_of(kind)),
                    rules.call.prototype().section);
  } else {
    check_alive(rules, handle.object);
    const Object own = rules.state.context_of(handle.object);
    if (own && own != context)
      rules.refused_if(true, CL_INVALID_CONTEXT,
                       trace::name_of(handle.object) + " belongs to another context");
  }
}

void check_parameters(Rules& rules, Object context) {
  const Call& call = rules.call;
  const auto& parameters = call.prototype().parameters;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Parameter& parameter = parameters[i];
    const Arg& arg = call.args[i];
    if (parameter.direction == trace::Direction::out && parameter.form != Form::memory) continue;
    const bool is_handle = parameter.type.is == trace::Type::Class::handle;
    if (parameter.form == Form::scalar && is_handle) {
      check_handle(rules, parameter, arg, context);
    } else if (parameter.form == Form::array && is_handle) {
      if (arg.is_null() != (call.length_of(i) == 0))
        rules.refused_if(
            true,
            parameter.name == "event_wait_list" ? CL_INVALID_EVENT_WAIT_LIST : CL_INVALID_VALUE,
            fmt::format("{} and its count disagree", parameter.name));
      for (const Arg& item : arg.items()) check_handle(rules, parameter, item, context);
    } else if (arg.object.kind == Kind::svm || parameter.form == Form::argument) {
      check_alive(rules, arg.object);
    } else if (parameter.form != Form::memory) {
      for (const Arg& item : arg.items()) {
        if (item.object.kind == Kind::svm || item.object.kind == Kind::mem)
          check_alive(rules, item.object);
      }
    }
    const bool is_copied =
        parameter.form == Form::array || parameter.form == Form::bytes ||
        parameter.form == Form::properties || parameter.form == Form::argument ||
        (parameter.form == Form::scalar && parameter.type.is > trace::Type::Class::pointer);
    if (is_copied && !arg.is_null() && !arg.object && !arg.has_contents())
      rules.left_out_if(true,
                        fmt::format("{} could not be read when it was recorded", parameter.name));
  }
}

void check_release(Rules& rules, const Context* context) {
  const Object object = rules.call.args[0].object;
  const Life* life = rules.state.life(object);
  if (life != nullptr && life->references == 0) {
    rules.expected.findings.clear();
    return rules.undefined(Mistake::released_too_often, life->released_by,
                           trace::name_of(object) + " is released more often than it was retained",
                           rules.call.prototype().section);
  }
  if (object.kind != Kind::event && context != nullptr &&
      rules.left_out_if(context->held_commands > 0, "commands wait for a user event"))
    rules.report(Mistake::released_while_held, false, 0,
                 trace::name_of(object) + " is released while commands wait for a user event",
                 "5.11");
}

void check_context_creation(Rules& rules) {
  const Call& call = rules.call;
  rules.refused_if(call["pfn_notify"].is_null() && !call["user_data"].is_null(), CL_INVALID_VALUE,
                   "there is user_data but no callback");
  const Arg& list = call["properties"];
  std::size_t platforms = 0;
  for (std::size_t i = 0; i + 1 < list.items().size(); i += 2) {
    if (list.item(i).number != CL_CONTEXT_PLATFORM) continue;
    ++platforms;
    rules.open_if(!list.item(i + 1).object, "a null platform may stand for the only one");
  }
  if (!rules.unsupported_if(list.items().size() > 2 * platforms + 1,
                            "the context has properties that a replay cannot give it"))
    rules.refused_if(platforms > 1, CL_INVALID_PROPERTY, "CL_CONTEXT_PLATFORM is given twice");
  rules.open_if(call.function == clCreateContextFromType, "the platform may lack the type");
}

void check_queue_creation(Rules& rules, const Context* context) {
  const Word properties = queue_properties(rules.call);
  const Object device = rules.call["device"].object;
  if (context != nullptr &&
      std::count(context->devices.begin(), context->devices.end(), device) == 0) {
    const bool may_be_there = context->devices.empty() || rules.state.life(device) != nullptr;
    if (!rules.open_if(may_be_there, "the context may not have the device"))
      rules.refused_if(true, CL_INVALID_DEVICE, "the device is not in the context");
  }
  rules.exceeds_device_if((properties & ~rules.limit(CL_DEVICE_QUEUE_PROPERTIES, 3)) != 0,
                          "the device has no queues with these properties");
  const Arg& list = rules.call["properties"];
  rules.open_if(list.items().size() > (property(list, CL_QUEUE_PROPERTIES) ? 3 : 1),
                "it has further properties");
}

void check_sub_devices(Rules& rules) {
  const Word scheme = rules.call["properties"].item(0).number;
  if (rules.device != nullptr) {
    const auto& schemes = rules.device->partition_types;
    rules.exceeds_device_if(std::count(schemes.begin(), schemes.end(), scheme) == 0,
                            "the device cannot be partitioned in this way");
  }
  const Word units = rules.call["properties"].item(1).number;
  const Word most = rules.limit(CL_DEVICE_MAX_COMPUTE_UNITS, 0);
  const bool fits =
      scheme == CL_DEVICE_PARTITION_EQUALLY && rules.call["properties"].items().size() == 3 &&
      units > 0 && units < most &&
      most / units <= rules.limit(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, 0) &&
      (rules.call["out_devices"].is_null() || most / units <= rules.call["num_devices"].number);
  rules.open_if(!fits || rules.state.life(rules.call.args[0].object) != nullptr,
                "the partitions depend on the device");
}

void check_sampler(Rules& rules) {
  const Call& call = rules.call;
  const Arg& list = call["properties"];
  std::size_t items = 1;
  const auto mode = [&](std::string_view parameter, Word name, Word usual) {
    items += property(list, name) ? 2 : 0;
    return call.function == clCreateSampler ? call[parameter].number
                                            : property(list, name).value_or(usual);
  };
  const Word normalized = mode("normalized_coords", CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE);
  const Word addressing = mode("addressing_mode", CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP);
  const Word filter = mode("filter_mode", CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST);
  rules.exceeds_device_if(rules.limit(CL_DEVICE_IMAGE_SUPPORT) == 0, "the device has no images");
  rules.open_if(
      list.items().size() > items || normalized > CL_TRUE || addressing < CL_ADDRESS_NONE ||
          addressing > (normalized == CL_TRUE ? CL_ADDRESS_MIRRORED_REPEAT : CL_ADDRESS_CLAMP) ||
          (filter != CL_FILTER_NEAREST && filter != CL_FILTER_LINEAR),
      "its modes are unusual");
}

void check_user_event(Rules& rules) {
  const CommandId id = rules.state.events.at(rules.call.args[0].object.key());
  const Command& event = rules.state.commands[id];
  rules.refused_if(static_cast<bool>(event.queue), CL_INVALID_EVENT, "it is not a user event");
  rules.refused_if(static_cast<std::int64_t>(rules.call.args[1].number) > 0, CL_INVALID_VALUE,
                   "the status is neither CL_COMPLETE nor an error");
  rules.refused_if(!rules.state.order.is_held(id) || event.error != 0, CL_INVALID_OPERATION,
                   "the status has been set already");
}

void check_callback(Rules& rules) {
  const Callback* callback = State::find(rules.state.callbacks, rules.call.args[0].object);
  if (rules.left_out_if(callback == nullptr, "it was never registered")) return;
  if (is_destructor(callback->function)) {
    const auto& all = rules.state.destructors.at(callback->subject.key());
    rules.expected.earlier_callbacks.assign(
        std::find(all.begin(), all.end(), rules.call.args[0].object) + 1, all.end());
    rules.open_if(true, "an object may be deleted at any later time");
    return;
  }
  const CommandId* command = State::find(rules.state.events, callback->subject);
  if (rules.left_out_if(command == nullptr || callback->function != clSetEventCallback ||
                            rules.state.order.is_held(*command),
                        "nothing says that it is due"))
    return;
  if (callback->status == CL_COMPLETE) rules.expected.waits_for = callback->subject;
  if (!rules.left_out_if(callback->status != CL_COMPLETE && !rules.state.order.is_done(*command),
                         "its command may not have got so far"))
    rules.expected.answer = {
        .items = {callback->status},
        .rule = "an event's callback is given the status that it was registered for"};
}

void check_source_change(Rules& rules) {
  const CommandId* command = State::find(rules.state.host_sources, rules.call.args[0].object);
  rules.left_out_if(true, "a replay keeps its sources as they were");
  if (command == nullptr || rules.state.order.is_done(*command)) return;
  const Command& writer = rules.state.commands[*command];
  // A driver cannot have read the source of a held command yet, and programs count on that.
  rules.report(Mistake::source_changed, !rules.state.order.is_held(*command), writer.call,
               fmt::format("the source of a non-blocking {} was {} before the command was known to "
                           "be complete",
                           trace::prototype_of(writer.function).name,
                           rules.call.args[1].number != 0 ? "freed" : "changed or freed"),
               trace::prototype_of(writer.function).section);
  // The mistake shows later, but belongs to the call that began the command.
  std::swap(rules.expected.findings.back().call, rules.expected.findings.back().other_call);
}

void check_command_buffer(Rules& rules) {
  const Call& call = rules.call;
  rules.exceeds_device_if(rules.device != nullptr && !rules.device->has("cl_khr_command_buffer"),
                          "the device lacks cl_khr_command_buffer");
  // The extension is provisional, and its errors change from one revision to the next.
  const CommandBuffer* buffer =
      State::find(rules.state.command_buffers, call["command_buffer"].object);
  if (buffer == nullptr) {
    rules.open_if(true, "the queues that a command buffer takes depend on the device");
    return;
  }
  if (call.prototype().action == Action::record) {
    rules.refused_if(buffer->finalized, CL_INVALID_OPERATION, "the command buffer is finalized");
    rules.open_if(!call["command_queue"].is_null() || call["properties"].items().size() > 1 ||
                      call["kernel"].object,
                  "it depends on the device's capabilities");
    rules.unsupported_if(!call["mutable_handle"].is_null(), "mutable commands are not recorded");
  }
  rules.open_if(call.function == clFinalizeCommandBufferKHR && buffer->finalized,
                "it is finalized");
  if (call.function != clEnqueueCommandBufferKHR) return;
  rules.refused_if(!buffer->finalized, CL_INVALID_OPERATION, "the command buffer is not finalized");
  rules.open_if(rules.state.queue_of(call) != buffer->queue || call["num_queues"].number > 1 ||
                    (buffer->last_run && (!rules.state.order.is_done(*buffer->last_run))),
                "it is given other queues, or may still be pending");
}

void check_call_in_callback(Rules& rules) {
  const Call& call = rules.call;
  const auto running = rules.state.running_callbacks.find(call.thread);
  if (running == rules.state.running_callbacks.end()) return;
  const Function registrar = rules.state.callbacks.at(running->second.key()).function;
  if (registrar != clSetEventCallback && registrar != clSetMemObjectDestructorCallback) return;
  const bool builds = call.function == clBuildProgram || call.function == clCompileProgram ||
                      call.function == clLinkProgram;
  const Kind made = call.result.object.kind;
  if (call.blocks() || (builds && call["pfn_notify"].is_null()) || made == Kind::context ||
      made == Kind::queue)
    rules.report(Mistake::blocking_in_callback, true,
                 rules.state.callbacks.at(running->second.key()).registered_by,
                 fmt::format("{} is called inside a callback, where it may never return",
                             call.prototype().name),
                 trace::prototype_of(registrar).section);
}

void check_waiting(Rules& rules) {
  const State& state = rules.state;
  const Call& call = rules.call;
  const std::vector<CommandId> waits = state.awaited_by(call);
  const Queue* queue = State::find(state.queues, state.queue_of(call));
  if (call.blocks()) {
    rules.expected.waits_for_host =
        queue != nullptr ? state.order.would_be_held(queue->id, waits,
                                                     {.waits_for_all = call.function == clFinish})
                         : std::any_of(waits.begin(), waits.end(),
                                       [&](CommandId id) { return state.order.is_held(id); });
  }
  const auto flush = [&](Object other) {
    if (state.life(other)->references > 0) rules.expected.flushes.push_back(other);
  };
  if (const CommandId* polled = State::find(state.events, rules.expected.waits_for)) {
    if (const Object own = state.commands[*polled].queue) flush(own);
  }
  for (const auto& [other, awaited] : state.awaited) {
    const Queue& theirs = state.queues.at(other.key());
    if (&theirs == queue || state.order.is_done(awaited.first) ||
        theirs.flushed >= state.order.position(awaited.first) ||
        std::any_of(waits.begin(), waits.end(), [&, owner = other](CommandId id) {
          return state.commands[id].queue == owner && queue == nullptr;
        }))
      continue;
    flush(other);
    rules.report(Mistake::unflushed, false, awaited.second,
                 fmt::format("the host waits while a command needs an event of {}, which has not "
                             "been flushed",
                             trace::name_of(other)),
                 "5.16");
    // The mend belongs before the command that needs the event.
    std::swap(rules.expected.findings.back().call, rules.expected.findings.back().other_call);
  }
}

void check_particulars(Rules& rules, const Context* context) {
  const Call& call = rules.call;
  switch (call.function) {
    case clCreateContext:
      rules.refused_if(call["devices"].is_null(), CL_INVALID_VALUE, "it has no devices");
      [[fallthrough]];
    case clCreateContextFromType:
      return check_context_creation(rules);
    case clCreateCommandQueue:
    case clCreateCommandQueueWithProperties:
      return check_queue_creation(rules, context);
    case clCreateSubDevices:
      return check_sub_devices(rules);
    case clSetUserEventStatus:
      return check_user_event(rules);
    case clSetEventCallback:
      rules.refused_if(call.args[1].number > CL_SUBMITTED, CL_INVALID_VALUE,
                       "there is no such status");
      rules.open_if(call.args[1].number != CL_COMPLETE && rules.version() < 12, "it is OpenCL 1.1");
      [[fallthrough]];
    case clSetMemObjectDestructorCallback:
    case clSetContextDestructorCallback:
      rules.refused_if(call["pfn_notify"].is_null(), CL_INVALID_VALUE, "the callback is NULL");
      return;
    case clWaitForEvents:
    case clEnqueueWaitForEvents:
      rules.refused_if(call.wait_list().empty(), CL_INVALID_VALUE, "there are no events");
      return;
    case clEnqueueMarker:
      rules.refused_if(call["event"].is_null(), CL_INVALID_VALUE, "event is NULL");
      return;
    case clCreateSampler:
    case clCreateSamplerWithProperties:
      return check_sampler(rules);
    case clSetProgramReleaseCallback:
    case clSetProgramSpecializationConstant:
    case clUnloadCompiler:
    case clUnloadPlatformCompiler:
      rules.open_if(true, "the model has no rule for it");
      return;
    case clSetCommandQueueProperty:
    case clSetDefaultDeviceCommandQueue:
    case clEnqueueNativeKernel:
      rules.unsupported_if(true, "a replay cannot make this call");
      return;
    case extension_call:
      rules.unsupported_if(true, "the arguments of an extension's call are not recorded");
      return;
    case callback:
      return check_callback(rules);
    case host_changed:
      return check_source_change(rules);
    case host_access:
      return check_host_access(rules);
    case host_write:
      return check_host_write(rules);
    case clSetKernelArg:
    case clSetKernelArgSVMPointer:
    case clSetKernelExecInfo:
      return check_kernel_argument(rules);
    case clSVMFree:
      return check_memory_command(rules);
    default:
      break;
  }
  const trace::Prototype& prototype = call.prototype();
  const Kind made = prototype.result.type.kind;
  if (prototype.action == Action::query) return check_query(rules);
  if (prototype.action == Action::retain || prototype.action == Action::release) return;
  if (made == Kind::mem || made == Kind::svm) return check_memory_creation(rules);
  if (made == Kind::program || call.args[0].object.kind == Kind::program)
    return check_program_call(rules);
  if (call["kernel"].object) return check_launch(rules);
  if (prototype.command_type != 0) check_memory_command(rules);
}

}  // namespace

bool Rules::settle_if(bool condition, Result result, std::string_view reason) {
  if (condition && result > expected.result) {
    expected.result = result;
    expected.reason = reason;
    if (result > Result::unsupported) expected.exceeds_device = false;
  }
  return condition;
}

bool Rules::refused_if(bool condition, std::int32_t error, std::string_view reason) {
  if (condition && may_go_on()) expected.error = error;
  return settle_if(condition, Result::refused, reason);
}

bool Rules::unsupported_if(bool condition, std::string_view reason) {
  return settle_if(condition, Result::unsupported, reason);
}

bool Rules::exceeds_device_if(bool condition, std::string_view reason) {
  if (condition && expected.result < Result::unsupported) expected.exceeds_device = true;
  return unsupported_if(condition, reason);
}

bool Rules::open_if(bool condition, std::string_view reason) {
  return settle_if(condition, Result::open, reason);
}

bool Rules::left_out_if(bool condition, std::string_view reason) {
  return settle_if(condition, Result::left_out, reason);
}

void Rules::undefined(Mistake kind, std::uint64_t other_call, std::string message,
                      std::string_view section) {
  settle_if(true, Result::undefined, message);
  report(kind, true, other_call, std::move(message), section);
}

void Rules::report(Mistake kind, bool certain, std::uint64_t other_call, std::string message,
                   std::string_view section) {
  expected.findings.push_back(
      {kind, certain, call.number, other_call, std::move(message), section});
}

Word Rules::limit(unsigned query, Word otherwise) const {
  return device == nullptr ? otherwise : device->number(query).value_or(otherwise);
}

bool is_destructor(Function function) {
  return function == clSetMemObjectDestructorCallback ||
         function == clSetContextDestructorCallback || function == clSetProgramReleaseCallback;
}

void check_alive(Rules& rules, Object object) {
  if (!object) return;
  const Life* life = rules.state.life(object);
  if (life == nullptr) {
    if (object.kind == Kind::platform || object.kind == Kind::device) return;
    return rules.undefined(Mistake::unknown_handle, 0,
                           trace::name_of(object) + " is used, but no call has made it",
                           rules.call.prototype().section);
  }
  if (life->references > 0 || life->dependents > 0) return;
  // A driver keeps an event for its callbacks, an event's queue and context for the event, and a
  // sub-device for its queues.
  const auto running = rules.state.running_callbacks.find(rules.call.thread);
  const bool is_lent = running != rules.state.running_callbacks.end() &&
                       rules.state.callbacks.at(running->second.key()).subject == object;
  const bool may_be_kept = object.kind == Kind::queue || object.kind == Kind::context;
  const Action action = rules.call.prototype().action;
  if (is_lent || object.kind == Kind::device || (may_be_kept && life->answered_since_release)) {
    if (!rules.left_out_if(action == Action::query, "the program holds no reference to it"))
      rules.unsupported_if(true, "a replay holds no reference to " + trace::name_of(object));
    return;
  }
  rules.undefined(
      Mistake::use_after_release, life->released_by,
      fmt::format("{} uses {} after {}", rules.call.prototype().name, trace::name_of(object),
                  object.kind == Kind::svm ? "it was freed" : "its last release"),
      rules.call.prototype().section);
}

Expectation expectation_of(const State& state, const Call& call,
                           const trace::DeviceInfo* other_device) {
  Rules rules(state, call, other_device);
  const trace::Prototype& prototype = call.prototype();
  const Object context_name = state.context_of(call);
  const Context* context = State::find(state.contexts, context_name);
  if (context != nullptr && context->lost) {
    const CommandId* event = State::find(state.events, call["event"].object);
    const bool asks_for_status =
        call.function == clGetEventInfo && event != nullptr &&
        call["param_name"].number == CL_EVENT_COMMAND_EXECUTION_STATUS &&
        (state.commands[*event].terminated || state.commands[*event].error != 0) &&
        state.life(call["event"].object)->references > 0;
    if (rules.left_out_if(!asks_for_status, "a command of its context was terminated"))
      return std::move(rules.expected);
  }
  if (prototype.version > rules.version())
    rules.exceeds_device_if(
        true, fmt::format("it needs OpenCL {}.{}", prototype.version / 10, prototype.version % 10));
  check_parameters(rules, context_name);
  if (prototype.action == Action::release) check_release(rules, context);
  if (rules.may_go_on() && prototype.version == 0) check_command_buffer(rules);
  if (rules.may_go_on()) check_particulars(rules, context);
  if (rules.may_go_on()) check_call_in_callback(rules);
  if (rules.may_go_on() && (call.blocks() || rules.expected.waits_for)) check_waiting(rules);
  if (rules.expected.result == Result::refused) {
    rules.report(Mistake::invalid_call, true, 0,
                 fmt::format("{} is invalid: {} ({})", prototype.name, rules.expected.reason,
                             trace::status_text(rules.expected.error)),
                 prototype.section);
    rules.expected.findings.back().subject = trace::status_text(rules.expected.error);
  }
  return std::move(rules.expected);
}

}  // namespace clbench::model
