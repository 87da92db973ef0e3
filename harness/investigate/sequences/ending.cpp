// The last step: it completes every command, reads all memory, and releases everything.

#include <algorithm>

#include "harness/investigate/sequences/actions.hpp"
#include "harness/investigate/sequences/commands.hpp"

namespace clbench::sequences {
namespace {

void finish_all(Generator& generator) {
  for (model::CommandId id = generator.state().commands.size(); id-- > 0;) {
    const Object queue = generator.state().commands[id].queue;
    if (!queue || generator.state().order.is_done(id)) continue;
    if (generator.state().life(queue)->references > 0) {
      generator.add(clFinish, {{"command_queue", queue}});
    } else {
      wait_for(generator, id);
    }
  }
}

void read_whole(Generator& generator, Object object) {
  const model::Memory memory = generator.memory(object);
  if (object.kind == Kind::svm)
    return enqueue(generator, clEnqueueSVMMemcpy,
                   {{"dst_ptr", generator.host(0)}, {"src_ptr", object}, {"size", memory.size}});
  const bool is_readable = (memory.flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)) == 0;
  const Word size = memory.image ? memory.image->whole().packed_size() : memory.size;
  const Object buffer = is_readable ? object : plain_buffer(generator, size);
  Args args;
  if (memory.image) add_box(generator, object, is_readable ? "origin" : "src_origin", args);
  if (memory.image && is_readable) {
    args.insert(args.end(), {{"image", object}, {"ptr", generator.host(0)}});
    return enqueue(generator, clEnqueueReadImage, args);
  }
  if (!is_readable) {
    args.emplace_back(memory.image ? "src_image" : "src_buffer", object);
    args.emplace_back("dst_buffer", buffer);
    if (!memory.image) args.emplace_back("size", size);
    enqueue(generator, memory.image ? clEnqueueCopyImageToBuffer : clEnqueueCopyBuffer, args);
  }
  enqueue(generator, clEnqueueReadBuffer,
          {{"buffer", buffer}, {"size", size}, {"ptr", generator.host(0)}});
}

/// `order` is 0 for the usual order, in which an object goes before those that it was made from.
void release_all(Generator& generator, Word order) {
  for (const Object svm : generator.live(Kind::svm)) {
    // A driver may delete a buffer late, so the SVM that one uses is never freed.
    if (generator.memory(svm).storage->views == 1)
      generator.add(clSVMFree, {{"context", generator.context}, {"svm_pointer", svm}});
  }
  std::vector<Object> objects;
  for (const Kind kind : {Kind::command_buffer, Kind::event, Kind::kernel, Kind::program,
                          Kind::sampler, Kind::mem, Kind::queue, Kind::context, Kind::device}) {
    const std::vector<Object> live = generator.live(kind);
    objects.insert(objects.end(), live.rbegin(), live.rend());
  }
  if (order != 0)
    std::ranges::stable_sort(objects, {}, [&](Object object) {
      // Command buffers stay first, and kinds stay together, so that the order outlives shrinking.
      return object.kind == Kind::command_buffer ? 0 : mixed(order, trace::name_of(object.kind));
    });
  if (order % 2 == 1) {
    const auto is_memory = [](Object object) { return object.kind == Kind::mem; };
    const auto first = std::ranges::find_if(objects, is_memory);
    std::reverse(first, std::find_if_not(first, objects.end(), is_memory));
  }
  for (const Object object : objects) {
    while (generator.state().life(object)->references > 0)
      change_reference(generator, object, trace::Action::release);
  }
}

}  // namespace

void end_sequence(Generator& generator) {
  Chooser& choose = generator.choose;
  // What follows a failed command is left to the driver, so nothing does. A context with programs
  // is shared with later sequences, and must stay sound.
  if (const std::vector<Object> unset = unset_user_events(generator);
      unset.size() == 1 && generator.may_provoke() && generator.state().programs.empty() &&
      choose.flag("a user event that fails", 32)) {
    generator.add(clSetUserEventStatus, {{"event", unset[0]}, {"execution_status", -1}});
    return;
  }
  const Word order = choose.number("order", 0, 1 << 12, "releases in another order");
  const Chooser::Plainly plainly(choose);
  set_all_user_events(generator);
  unmap_all(generator);
  run_all_command_buffers(generator);
  finish_all(generator);
  for (const Kind kind : {Kind::mem, Kind::svm}) {
    for (const Object object : generator.live(kind)) {
      if (generator.memory(object).type != CL_MEM_OBJECT_PIPE) read_whole(generator, object);
    }
  }
  finish_all(generator);
  release_all(generator, order);
}

}  // namespace clbench::sequences
