// The answers that the specification fixes for queries.

#include <algorithm>

#include "harness/judge/model/rules.hpp"
#include "plans/trace/text.hpp"

namespace clbench::model {
namespace {

using enum Function;
using Match = Answer::Match;
using MaybeAnswer = std::optional<Answer>;

Answer exactly(Arg value) { return {.items = {std::move(value)}}; }

Answer all_of(const Arg& list, Match match = Match::exactly) {
  return {match, {list.items().begin(), list.items().end()}};
}

/// The queries that many kinds of object have.
MaybeAnswer common_answer(const Rules& rules, const Life& life, Word name) {
  const Call* creation = life.creation.get();
  switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT:
    case CL_QUEUE_REFERENCE_COUNT:
    case CL_MEM_REFERENCE_COUNT:
    case CL_SAMPLER_REFERENCE_COUNT:
    case CL_PROGRAM_REFERENCE_COUNT:
    case CL_KERNEL_REFERENCE_COUNT:
    case CL_EVENT_REFERENCE_COUNT:
    case CL_DEVICE_REFERENCE_COUNT:
    case CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR:
      return Answer{
          Match::at_least, {life.references}, "an object has at least the program's references"};
    case CL_QUEUE_CONTEXT:
    case CL_MEM_CONTEXT:
    case CL_SAMPLER_CONTEXT:
    case CL_PROGRAM_CONTEXT:
    case CL_KERNEL_CONTEXT:
    case CL_EVENT_CONTEXT:
      return exactly(life.context);
    case CL_MEM_ASSOCIATED_MEMOBJECT:
    case CL_KERNEL_PROGRAM:
    case CL_DEVICE_PARENT_DEVICE:
      return exactly(life.parent);
    case CL_QUEUE_PROPERTIES_ARRAY:
    case CL_MEM_PROPERTIES:
    case CL_SAMPLER_PROPERTIES:
      if (rules.version() < 30 || creation == nullptr) return std::nullopt;
      return all_of((*creation)["properties"]);
    default:
      return std::nullopt;
  }
}

MaybeAnswer image_answer(const Memory& memory, const Life& life, Word name) {
  if (!memory.image) return std::nullopt;
  const trace::Image& image = *memory.image;
  const bool is_volume = image.type == CL_MEM_OBJECT_IMAGE3D;
  const bool has_layers = image.type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  const bool has_rows = is_volume || has_layers || image.type == CL_MEM_OBJECT_IMAGE2D;
  switch (name) {
    case CL_IMAGE_FORMAT:
      return exactly(Arg::list({image.order, image.channel_type}));
    case CL_IMAGE_ELEMENT_SIZE:
      return image.pixel_bytes == 0 ? MaybeAnswer() : exactly(image.pixel_bytes);
    case CL_IMAGE_WIDTH:
      return exactly(image.size[0]);
    case CL_IMAGE_HEIGHT:
      return exactly(has_rows ? image.size[1] : 0);
    case CL_IMAGE_DEPTH:
      return exactly(is_volume ? image.size[2] : 0);
    case CL_IMAGE_ARRAY_SIZE:
      return exactly(has_layers                                  ? image.size[2]
                     : image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? image.size[1]
                                                                 : 0);
    case CL_IMAGE_BUFFER:
      return image.type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? exactly(life.parent) : MaybeAnswer();
    // Older texts let a driver report the pitches of its own copy.
    case CL_IMAGE_ROW_PITCH:
      if (image.row_pitch != 0) return exactly(image.row_pitch);
      return Answer{Match::at_least, {image.whole().width}, "a row pitch is at least a row"};
    case CL_IMAGE_SLICE_PITCH:
      if (!is_volume && !has_layers && image.type != CL_MEM_OBJECT_IMAGE1D_ARRAY) return exactly(0);
      return image.slice_pitch != 0 ? exactly(image.slice_pitch) : MaybeAnswer();
    default:
      return std::nullopt;
  }
}

MaybeAnswer memory_answer(const Rules& rules, const Memory& memory, const Life& life, Word name) {
  const bool is_buffer = memory.type == CL_MEM_OBJECT_BUFFER;
  const auto is_done = [&](CommandId command) { return rules.state.order.is_done(command); };
  switch (name) {
    case CL_MEM_TYPE:
      return exactly(memory.type);
    case CL_MEM_FLAGS:
      return Answer{
          Match::has_bits,
          {(*life.creation)["flags"].number |
           (is_buffer ? memory.flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY | host_access_flags)
                      : 0)}};
    case CL_MEM_SIZE:
      return is_buffer ? exactly(memory.size) : MaybeAnswer();
    case CL_MEM_OFFSET:
      return is_buffer || !life.parent ? exactly((*life.creation)["buffer_create_info"].item(0))
                                       : MaybeAnswer();
    case CL_MEM_HOST_PTR:
      // Older texts do not say what an object gives that does not use the host's memory.
      return memory.host_pointer.object && (is_buffer || !life.parent)
                 ? exactly(memory.host_pointer)
                 : MaybeAnswer();
    case CL_MEM_USES_SVM_POINTER:
      if (memory.host_pointer.object.kind != Kind::svm || !is_buffer) return std::nullopt;
      return exactly(CL_TRUE);
    case CL_MEM_MAP_COUNT:
      if (memory.storage->views > 1 ||
          !std::all_of(memory.map_commands.begin(), memory.map_commands.end(), is_done))
        return std::nullopt;
      return Answer{Match::exactly,
                    {memory.open_maps.size()},
                    "each map raises the map count, and each unmap lowers it",
                    "5.5.3"};
    case CL_PIPE_PACKET_SIZE:
      return exactly((*life.creation)["pipe_packet_size"]);
    case CL_PIPE_MAX_PACKETS:
      return exactly((*life.creation)["pipe_max_packets"]);
    default:
      return image_answer(memory, life, name);
  }
}

MaybeAnswer devices_answer(const std::vector<Object>& devices, bool counts) {
  if (devices.empty()) return std::nullopt;
  return counts ? exactly(devices.size())
                : Answer{Match::any_order, {devices.begin(), devices.end()}};
}

MaybeAnswer program_answer(const Rules& rules, const Program& program, const Life& life,
                           Word name) {
  using enum Program::Built;
  const Call& creation = *life.creation;
  const Context* context = State::find(rules.state.contexts, life.context);
  // Each device has a build of its own, which the model does not follow.
  if (context == nullptr || context->devices.size() != 1) return std::nullopt;
  const Object asked = rules.call["device"].object;
  if (asked && asked != context->devices[0]) return std::nullopt;
  switch (name) {
    case CL_PROGRAM_NUM_DEVICES:
    case CL_PROGRAM_DEVICES:
      return devices_answer(context->devices, name == CL_PROGRAM_NUM_DEVICES);
    case CL_PROGRAM_SOURCE: {
      std::string source;
      for (const Arg& part : creation["strings"].items()) source += part.data().text();
      if (creation.function != clCreateProgramWithSource || source.find('\0') != std::string::npos)
        return std::nullopt;
      return exactly(Arg::text(source));
    }
    case CL_PROGRAM_NUM_KERNELS:
      if (program.built != executable || rules.version() < 12) return std::nullopt;
      return Answer{Match::at_least,
                    {program.kernel_names->size() - program.kernel_names->count("")},
                    "a program counts each kernel that can be made from it"};
    case CL_PROGRAM_BINARY_SIZES:
      if (program.built != executable || creation.function == clCreateProgramWithBuiltInKernels)
        return std::nullopt;
      return Answer{Match::at_least, {1}, "a program that has been built has a binary"};
    case CL_PROGRAM_BUILD_STATUS:
      if (program.built == unknown) return std::nullopt;
      return Answer{Match::exactly,
                    {program.was_built ? CL_BUILD_SUCCESS : CL_BUILD_NONE},
                    "the build status is that of the last build"};
    case CL_PROGRAM_BUILD_OPTIONS:
      if (!program.was_built || program.built == unknown || program.from_binary)
        return std::nullopt;
      return exactly(Arg::text(program.options));
    case CL_PROGRAM_BINARY_TYPE:
      if (!program.was_built || program.built == unknown || rules.version() < 12)
        return std::nullopt;
      return Answer{Match::exactly,
                    {program.built == object    ? CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT
                     : program.built == library ? CL_PROGRAM_BINARY_TYPE_LIBRARY
                                                : CL_PROGRAM_BINARY_TYPE_EXECUTABLE},
                    "the binary's type is that of the last build"};
    default:
      return std::nullopt;
  }
}

MaybeAnswer status_answer(Rules& rules, CommandId id) {
  const Command& command = rules.state.commands[id];
  const unsigned type = trace::prototype_of(command.function).command_type;
  if (!command.queue)
    return Answer{
        Match::exactly,
        {command.error != 0              ? command.error
         : rules.state.order.is_held(id) ? CL_SUBMITTED
                                         : CL_COMPLETE},
        "a user event is CL_SUBMITTED until it is set, and then has the status that it was given"};
  if (command.terminated)
    return Answer{Match::other_than,
                  {CL_COMPLETE},
                  "a command is terminated when a user event that it waits for fails"};
  if (rules.state.order.is_held(id)) {
    // A marker or a barrier does nothing but wait, so it may be said to be running meanwhile.
    const bool only_waits = type == CL_COMMAND_MARKER || type == CL_COMMAND_BARRIER;
    return command.contested
               ? MaybeAnswer()
               : Answer{Match::at_least,
                        {only_waits ? CL_RUNNING : CL_SUBMITTED},
                        "no command starts before those that it must wait for are complete",
                        "5.14"};
  }
  const Arg& recorded = rules.call["param_value"];
  if (recorded.items().size() == 1 && recorded.item(0).number == CL_COMPLETE &&
      (!rules.state.order.is_done(id) || command.status_may_lag))
    rules.expected.waits_for = command.event;
  if (!rules.state.order.is_done(id) || command.status_may_lag || command.contested)
    return std::nullopt;
  return Answer{Match::exactly,
                {CL_COMPLETE},
                "a command is complete once it, or one that waits for it, has been waited for"};
}

MaybeAnswer event_answer(Rules& rules, CommandId id, Word name) {
  const Command& command = rules.state.commands[id];
  if (name == CL_EVENT_COMMAND_EXECUTION_STATUS) return status_answer(rules, id);
  if (name == CL_EVENT_COMMAND_QUEUE) return exactly(command.queue);
  // Drivers that take a task for a launch of one item are widely accepted.
  if (name != CL_EVENT_COMMAND_TYPE || command.function == clEnqueueTask ||
      (command.function == clEnqueueSVMMigrateMem && rules.version() < 30))
    return std::nullopt;
  return exactly(command.queue ? trace::prototype_of(command.function).command_type
                               : CL_COMMAND_USER);
}

MaybeAnswer own_answer(Rules& rules, Object object, const Life& life, Word name) {
  const State& state = rules.state;
  if (const Memory* memory = state.memory(object)) return memory_answer(rules, *memory, life, name);
  if (const CommandId* event = State::find(state.events, object))
    return event_answer(rules, *event, name);
  if (const Program* program = State::find(state.programs, object))
    return program_answer(rules, *program, life, name);
  const Call& creation = *life.creation;
  const auto sampler_mode = [&](std::string_view parameter, Word usual) {
    return exactly(creation.function == clCreateSampler
                       ? creation[parameter].number
                       : property(creation["properties"], name).value_or(usual));
  };
  switch (name) {
    case CL_CONTEXT_NUM_DEVICES:
    case CL_CONTEXT_DEVICES:
      return devices_answer(state.contexts.at(object.key()).devices,
                            name == CL_CONTEXT_NUM_DEVICES);
    case CL_CONTEXT_PROPERTIES:
      return creation["properties"].is_null() ? MaybeAnswer() : all_of(creation["properties"]);
    case CL_QUEUE_DEVICE:
      return exactly(creation["device"]);
    case CL_QUEUE_PROPERTIES:
      return exactly(queue_properties(creation));
    case CL_DEVICE_PARTITION_TYPE:
      if (creation["properties"].item(0).number != CL_DEVICE_PARTITION_EQUALLY) return std::nullopt;
      return all_of(creation["properties"]);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
      if (creation["properties"].item(0).number != CL_DEVICE_PARTITION_EQUALLY) return std::nullopt;
      return exactly(creation["properties"].item(1));
    case CL_SAMPLER_NORMALIZED_COORDS:
      return sampler_mode("normalized_coords", CL_TRUE);
    case CL_SAMPLER_ADDRESSING_MODE:
      return sampler_mode("addressing_mode", CL_ADDRESS_CLAMP);
    case CL_SAMPLER_FILTER_MODE:
      return sampler_mode("filter_mode", CL_FILTER_NEAREST);
    case CL_KERNEL_FUNCTION_NAME:
      return creation["kernel_name"].is_null() ? MaybeAnswer() : exactly(creation["kernel_name"]);
    case CL_COMMAND_BUFFER_QUEUES_KHR:
      return all_of(creation["queues"]);
    case CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR:
      return creation["properties"].is_null() ? MaybeAnswer() : all_of(creation["properties"]);
    case CL_COMMAND_BUFFER_STATE_KHR:
      return Answer{
          state.command_buffers.at(object.key()).finalized ? Match::other_than : Match::exactly,
          {CL_COMMAND_BUFFER_STATE_RECORDING_KHR},
          "a command buffer is recording until it is finalized"};
    case CL_COMMAND_BUFFER_NUM_QUEUES_KHR:
      return exactly(creation["num_queues"]);
    default:
      return std::nullopt;
  }
}

void check_profiling(Rules& rules, CommandId id, Word name) {
  const Command& command = rules.state.commands[id];
  const Queue* queue = State::find(rules.state.queues, command.queue);
  rules.refused_if(queue == nullptr || (queue->properties & CL_QUEUE_PROFILING_ENABLE) == 0,
                   CL_PROFILING_INFO_NOT_AVAILABLE, "the event has no queue with profiling");
  rules.open_if(!rules.state.order.is_done(id) || command.status_may_lag ||
                    name == CL_PROFILING_COMMAND_COMPLETE,
                "the command may not be complete");
}

}  // namespace

void check_query(Rules& rules) {
  const Call& call = rules.call;
  const auto type = trace::answer_type(call);
  if (rules.open_if(!type, "the model does not know the answer")) return;
  const Object object = call.args[0].object;
  const Word name = call["param_name"].number, room = call["param_value_size"].number;
  const bool wants_value = !call["param_value"].is_null();
  const Life* life = rules.state.life(object);
  if (rules.refused_if(wants_value && type->has_fixed_size() && room < type->type.bytes,
                       CL_INVALID_VALUE, "param_value_size is too small for the answer"))
    return;
  const Memory* memory = rules.state.memory(object);
  if (memory != nullptr &&
      rules.refused_if((call.function == clGetPipeInfo && memory->type != CL_MEM_OBJECT_PIPE) ||
                           (call.function == clGetImageInfo && !memory->image),
                       CL_INVALID_MEM_OBJECT, "the object is of another type"))
    return;
  if (call.function == clGetEventProfilingInfo)
    return check_profiling(rules, rules.state.events.at(object.key()), name);
  MaybeAnswer answer = life == nullptr ? std::nullopt : common_answer(rules, *life, name);
  if (!answer && life != nullptr) answer = own_answer(rules, object, *life, name);
  if (rules.open_if(!answer, "the specification does not fix the answer")) return;
  const Word needed = type->type.is == trace::Type::Class::text
                          ? answer->items[0].data().size() + 1
                          : answer->items.size() * type->type.bytes;
  rules.open_if(wants_value && room < needed,
                "the room that the program gave was for another answer");
  rules.open_if(rules.version() < 12 && call.function == clGetImageInfo,
                "the query may be newer than the device");
  rules.expected.answer = std::move(answer);
}

}  // namespace clbench::model
