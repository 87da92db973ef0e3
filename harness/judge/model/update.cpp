// How each call that succeeds changes the state.

#include "plans/trace/opencl.hpp"

#include <algorithm>

#include "harness/judge/model/known_kernels.hpp"
#include "harness/judge/model/rules.hpp"
#include "harness/judge/model/state.hpp"

namespace clbench::model {
namespace {

using enum Function;
using trace::Action;

void bring_into_being(State& state, const Call& call, Object object, Object parent = {}) {
  if (!object) return;
  const bool is_event = call.prototype().action == Action::enqueue;
  const Life life{.made_by = call.number,
                  .context = object.kind == Kind::context ? Object() : state.context_of(call),
                  .parent = parent,
                  .creation = is_event ? nullptr : std::make_shared<const Call>(call)};
  for (const Object kept : {life.parent, is_event ? Object() : life.context}) {
    if (Life* other = State::find(state.lives, kept)) ++other->dependents;
  }
  state.lives[object.key()] = life;
}

void delete_if_unused(State& state, Life& life) {
  if (life.references > 0 || life.dependents > 0) return;
  for (const Object kept : {life.parent, life.creation ? life.context : Object()}) {
    Life* other = State::find(state.lives, kept);
    if (other != nullptr && --other->dependents == 0) delete_if_unused(state, *other);
  }
}

void drop_reference(State& state, const Call& call, Object object) {
  if (Queue* queue = State::find(state.queues, object))
    queue->flushed = state.order.length(queue->id);
  Life* life = State::find(state.lives, object);
  if (life == nullptr || life->references == 0 || --life->references > 0) return;
  life->released_by = call.number;
  if (Program* program = State::find(state.programs, life->parent)) --program->kernels;
  delete_if_unused(state, *life);
}

void create_memory(State& state, const Call& call) {
  const Object object = call.result.object;
  const Arg& host = call["host_ptr"];
  Memory memory{.size = call["size"].number,
                .type = call.function == clSVMAlloc     ? 0U
                        : call.function == clCreatePipe ? CL_MEM_OBJECT_PIPE
                                                        : CL_MEM_OBJECT_BUFFER,
                .flags = call["flags"].number,
                .image = trace::image_made_by(call)};
  const bool uses_host = (memory.flags & CL_MEM_USE_HOST_PTR) != 0;
  const Object parent = memory.image ? memory.image->parent : call["buffer"].object;
  const Memory* shared = state.memory(parent);
  if (call.function == clCreateSubBuffer) {
    memory.offset = call["buffer_create_info"].item(0).number;
    memory.size = call["buffer_create_info"].item(1).number;
  }
  if (memory.image) {
    if (shared != nullptr && shared->image) memory.image->row_pitch = shared->image->row_pitch;
    if (shared == nullptr && !uses_host) memory.image->row_pitch = memory.image->slice_pitch = 0;
    memory.type = memory.image->type;
    memory.size = memory.image->whole().end();
  }
  if (uses_host) memory.host_pointer = Arg(host.object, host.number);
  if (shared != nullptr) {
    for (const Word group : {kernel_access_flags, host_access_flags, host_pointer_flags})
      memory.flags |= (memory.flags & group) == 0 ? shared->flags & group : 0;
    if (shared->host_pointer.object)
      memory.host_pointer =
          Arg(shared->host_pointer.object, shared->host_pointer.number + memory.offset);
    memory.storage = shared->storage;
    memory.offset += shared->offset;
  } else if (const Memory* svm = state.memory(host); svm != nullptr && uses_host) {
    memory.storage = svm->storage;
    memory.offset = host.number;
  } else {
    memory.storage = std::make_shared<Storage>();
    const Region whole = memory.image ? memory.image->whole() : Region{0, memory.size};
    if (state.predicts_bytes && !host.data().empty() && host.data().size() == whole.packed_size())
      contents_of(state, *memory.storage)
          .write(whole, {{whole.packed_size(), std::make_shared<const Source>(Source{host.data()}),
                          0, call.number, call.function}});
    if (uses_host && host.object) state.host_owners[host.object.key()] = object;
  }
  ++memory.storage->views;
  state.memories[object.key()] = std::move(memory);
  bring_into_being(state, call, object, parent);
}

void create_kernel(State& state, const Call& call, Object object) {
  Kernel kernel{call["kernel_name"].data().text()};
  Object program = call["program"].object;
  if (const Kernel* source = State::find(state.kernels, call["source_kernel"].object)) {
    kernel = *source;
    program = state.life(call["source_kernel"].object)->parent;
    if (const auto* info = state.kernel_info(call["source_kernel"].object))
      state.kernel_infos.try_emplace(object, *info);
  }
  if (const auto* info = state.kernel_info(object); info != nullptr && kernel.name.empty())
    kernel.name = info->name;
  if (Program* made_from = State::find(state.programs, program)) {
    ++made_from->kernels;
    made_from->kernel_names->insert(kernel.name);
  }
  state.kernels[object.key()] = std::move(kernel);
  bring_into_being(state, call, object, program);
}

void note_build(Program& program, const Call& call) {
  using enum Program::Built;
  program.options = call["options"].data().text();
  program.was_built = true;
  program.built = call.function == clCompileProgram ? object : executable;
  if (call.function == clLinkProgram &&
      program.options.find("-create-library") != std::string::npos)
    program.built = library;
  if (!program.from_binary) program.kernel_names = std::make_shared<std::set<std::string>>();
}

/// A program that is linked from one other, or made from its binary, has that one's kernels.
std::string known_source_of(const State& state, const Call& call) {
  const Arg& inputs = call[call.function == clLinkProgram ? "input_programs" : "binaries"];
  if (const Program* origin = State::find(state.programs, inputs.item(0).object)) {
    const bool is_unchanged = origin->options.empty() || origin->options == harmless_options ||
                              origin->options == "-create-library";
    return inputs.items().size() == 1 && is_unchanged ? origin->known_source : "";
  }
  constexpr std::size_t longest = 1024;
  std::string source;
  for (const Arg& part : call["strings"].items()) {
    if (source.size() + part.data().size() > longest) return {};
    source += part.data().text();
  }
  return is_known_source(source) ? source : "";
}

void create_program(State& state, const Call& call) {
  Program program{.kernel_names = std::make_shared<std::set<std::string>>()};
  if (call.function == clLinkProgram) note_build(program, call);
  if (call.function == clCreateProgramWithBinary ||
      call.function == clCreateProgramWithBuiltInKernels)
    program.built = Program::Built::unknown;
  const Program* origin = State::find(state.programs, call["binaries"].item(0).object);
  if (origin != nullptr && origin->built == Program::Built::executable) {
    program.from_binary = true;
    program.kernel_names = origin->kernel_names;
  }
  program.known_source = known_source_of(state, call);
  state.programs[call.result.object.key()] = std::move(program);
}

void create(State& state, const Call& call, Object object) {
  switch (object.kind) {
    case Kind::mem:
    case Kind::svm:
      return create_memory(state, call);
    case Kind::kernel:
      return create_kernel(state, call, object);
    case Kind::device:
      return bring_into_being(state, call, object, call["in_device"].object);
    case Kind::context: {
      auto& devices = state.contexts[object.key()].devices;
      for (const Arg& device : call["devices"].items()) {
        if (std::find(devices.begin(), devices.end(), device.object) == devices.end())
          devices.push_back(device.object);
      }
      break;
    }
    case Kind::queue: {
      const Word properties = queue_properties(call);
      state.queues[object.key()] = {
          state.order.add_queue((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0),
          call["device"].object, properties};
      break;
    }
    case Kind::program:
      create_program(state, call);
      break;
    case Kind::event:
      state.events[object.key()] = state.order.add_user_event();
      state.commands.push_back({.call = call.number, .function = call.function, .event = object});
      break;
    case Kind::command_buffer:
      state.command_buffers[object.key()].queue = call["queues"].item(0).object;
      break;
    case Kind::sampler:
      break;
    default:
      return;
  }
  bring_into_being(state, call, object);
}

/// Counts a held command, or stops counting it, with its context and each storage that it touches.
void count_held(State& state, const Command& command, int change) {
  if (Context* context = State::find(state.contexts, state.context_of(command.queue)))
    context->held_commands += change;
  for (const Effect& effect : command.effects) {
    if (effect.from) effect.from->storage->held_commands += change;
    if (effect.to) effect.to->storage->held_commands += change;
    for (const Effect::Touch& touch : effect.touches) touch.place.storage->held_commands += change;
  }
}

/// Opens or closes the mapping of a command that maps or unmaps.
void note_mapping(State& state, const Call& call, CommandId id, Effect& effect) {
  const bool maps = call.prototype().find("map_flags").has_value();
  const auto index =
      maps ? static_cast<std::uint32_t>(state.mappings.size()) : mapping_closed_by(state, call);
  if (!index || (maps && !effect.from)) return;
  if (maps) {
    state.mappings.push_back(
        {*effect.from, call["map_flags"].number, id, call.number, call.blocks()});
    if (call.result.object) state.mapping_indices[call.result.object.key()] = *index;
  }
  Mapping& mapping = state.mappings[*index];
  Memory& memory = state.memories.at(mapping.place.object.key());
  std::erase_if(memory.map_commands, [&](CommandId other) {
    return state.order.is_done(other) || state.order.share_in_order_queue(other, id);
  });
  memory.map_commands.push_back(id);
  (maps ? effect.maps : effect.unmaps) = index;
  if (maps) return memory.open_maps.push_back(*index);
  std::erase(memory.open_maps, *index);
  mapping.unmapped_by = call.number;
}

std::optional<Storage::Access> host_side_of(const State& state, const Call& call, CommandId id) {
  for (std::size_t i = 0; i < call.args.size(); ++i) {
    const Word address = call.args[i].item(0).number;
    if (call.args[i].object.kind != Kind::host || address == 0) continue;
    const Memory* memory = state.memory(call.args[1]);
    const Region region =
        host_region(call, i, memory != nullptr && memory->image ? &*memory->image : nullptr);
    return Storage::Access{id, region.moved(address).simplified(),
                           call.prototype().parameters[i].direction == trace::Direction::out};
  }
  return std::nullopt;
}

void enqueue(State& state, const Call& call) {
  Command command{call.number, call.function, state.queue_of(call), call.event(),
                  call["kernel"].object};
  const Queue* queue = State::find(state.queues, command.queue);
  if (queue == nullptr) return;
  const std::vector<CommandId> waits = state.awaited_by(call);
  const CommandId id = state.order.add_command(queue->id, waits, order_kind_of(call));
  for (const CommandId wait : waits) {
    const Object other = state.commands[wait].queue;
    if (other && other != command.queue && wait >= state.awaited[other].first)
      state.awaited[other] = {wait, call.number};
  }
  // Which of two threads' commands came first in a queue is not known.
  for (const auto& [thread, wait] : state.waits) {
    if (!wait.is_own_command || state.commands[wait.commands[0]].queue != command.queue) continue;
    command.contested = state.commands[wait.commands[0]].contested = true;
    ++state.epoch;
  }
  if (CommandBuffer* buffer = State::find(state.command_buffers, call["command_buffer"].object)) {
    command.effects = buffer->effects;
    command.runs_kernel = buffer->runs_kernel;
    // The model does not follow sync points, so it predicts only for in-order queues.
    command.contested |= (queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
    buffer->last_run = id;
  } else {
    Effect& effect = command.effects.emplace_back(effect_of(state, call));
    note_mapping(state, call, id, effect);
    effect.host = host_side_of(state, call, id);
    if (Kernel* kernel = State::find(state.kernels, call["kernel"].object)) {
      kernel->setters.clear();
      kernel->overwritten.erase(call.thread);
    }
    command.runs_kernel = call["kernel"].object && !effect.to;
  }
  state.running_kernels += command.runs_kernel ? 1 : 0;
  for (const Arg& arg : call.args) {
    if (arg.object.kind == Kind::host) state.host_sources[arg.object.key()] = id;
  }
  if (command.event) state.events[command.event.key()] = id;
  bring_into_being(state, call, command.event);
  if (state.order.is_held(id)) count_held(state, command, 1);
  state.commands.push_back(std::move(command));
  if (!state.order.is_held(id)) execute(state, id);
  if (call.blocks()) state.waits[call.thread] = {call.number, {id}, std::nullopt, true};
  if (call.function == clEnqueueSVMFree && call["pfn_free_func"].is_null()) {
    for (const Arg& pointer : call["svm_pointers"].items())
      drop_reference(state, call, pointer.object);
  }
}

void set_user_event(State& state, const Call& call) {
  const CommandId* event = State::find(state.events, call.args[0].object);
  if (event == nullptr || state.commands[*event].queue || !state.order.is_held(*event)) return;
  state.commands[*event].error = static_cast<std::int32_t>(call.args[1].number);
  if (call.args[1].number != CL_COMPLETE) {
    // Once one command is terminated, what becomes of the others is implementation-defined.
    if (const auto& waiters = state.order.waiters(*event); !waiters.empty())
      state.commands[waiters.front()].terminated = true;
    if (Context* context = State::find(state.contexts, state.context_of(call)))
      context->lost = true;
    return;
  }
  for (const CommandId freed : state.order.set(*event)) {
    count_held(state, state.commands[freed], -1);
    execute(state, freed);
  }
}

void write_from_host(State& state, const Call& call, bool is_sure) {
  const auto place = written_place(state, call);
  if (!place || !state.predicts_bytes) return;
  const trace::Data& data = call["data"].data();
  const bool is_known = is_sure && !data.empty();
  contents_of(state, *place->storage)
      .write(place->region,
             {{data.size(), is_known ? std::make_shared<const Source>(Source{data}) : nullptr, 0,
               call.number, call.function}});
}

void set_argument(Kernel& kernel, const Call& call) {
  const Word index = call.args[1].number;
  kernel.arguments[index] = call.args.back();
  kernel.null_sizes.erase(index);
  if (call.args.back().is_null()) kernel.null_sizes[index] = call["arg_size"].number;
  const auto [setter, is_first] = kernel.setters.try_emplace(index, call.thread, call.number);
  if (!is_first && setter->second.first != call.thread)
    kernel.overwritten[setter->second.first] = call.number;
  setter->second = {call.thread, call.number};
  if (is_first) kernel.overwritten.erase(call.thread);
}

void register_callback(State& state, const Call& call, Object callback) {
  const Object subject = call.result.object ? call.result.object : call.args[0].object;
  state.callbacks[callback.key()] = {subject, call.function,
                                     call["command_exec_callback_type"].number, call.number};
  if (is_destructor(call.function)) state.destructors[subject.key()].push_back(callback);
}

}  // namespace

void update(State& state, const Call& call, const Expectation& expected) {
  if (call.function == host_write) {
    if (const auto place = written_place(state, call); place && !expected.findings.empty())
      place->storage->unmapped_change = call.number;
    return write_from_host(state, call,
                           expected.result == Result::succeeds && expected.findings.empty());
  }
  const Action action = call.prototype().action;
  if (action != Action::query && action != Action::retain && action != Action::release)
    trace::for_each_made(call, [&](Object object) {
      if (object.kind == Kind::callback) return register_callback(state, call, object);
      if (action == Action::create) create(state, call, object);
    });
  const Object first = call.args.empty() ? Object() : call.args[0].object;
  if (action == Action::enqueue) return enqueue(state, call);
  if (action == Action::release) return drop_reference(state, call, first);
  if (Life* life = action == Action::retain ? State::find(state.lives, first) : nullptr) {
    if (life->references++ > 0) return;
    if (Program* program = State::find(state.programs, life->parent)) ++program->kernels;
  }
  if (CommandBuffer* buffer = State::find(state.command_buffers, first)) {
    buffer->finalized = buffer->finalized || call.function == clFinalizeCommandBufferKHR;
    if (action != Action::record) return;
    buffer->effects.push_back(effect_of(state, call));
    buffer->runs_kernel |= call["kernel"].object && !buffer->effects.back().to;
  }
  Kernel* kernel = State::find(state.kernels, first);
  Queue* queue = State::find(state.queues, first);
  switch (call.function) {
    case clSetKernelArg:
    case clSetKernelArgSVMPointer:
      if (kernel != nullptr) set_argument(*kernel, call);
      break;
    case clSetKernelExecInfo:
      if (const auto items = call.args.back().items();
          kernel != nullptr && call["param_name"].number == CL_KERNEL_EXEC_INFO_SVM_PTRS)
        kernel->svm_pointers.assign(items.begin(), items.end());
      break;
    case clBuildProgram:
    case clCompileProgram:
      if (Program* program = State::find(state.programs, first)) note_build(*program, call);
      break;
    case clSVMFree:
      return drop_reference(state, call, call.args[1].object);
    case clSetUserEventStatus:
      return set_user_event(state, call);
    case clWaitForEvents:
      state.waits[call.thread] = {call.number, state.awaited_by(call)};
      break;
    case clFinish:
      if (queue != nullptr)
        state.waits[call.thread] = {call.number, {}, {{queue->id, state.order.length(queue->id)}}};
      break;
    case clFlush:
      if (queue != nullptr) queue->flushed = state.order.length(queue->id);
      break;
    case extension_call:
      state.saw_every_call = false;
      ++state.epoch;
      break;
    default:
      break;
  }
}

}  // namespace clbench::model
