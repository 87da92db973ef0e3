#include "harness/judge/validate/advice.hpp"

namespace clbench::validate {

Advice advice_for(model::Mistake mistake) {
  using enum model::Mistake;
  switch (mistake) {
    case invalid_call:
      return {"A call must meet the conditions that its function lists, and the device's limits.",
              "Correct what the message names, and check the code that each call returns."};
    case failed_call:
      return {"A call that returns an error has had no effect.",
              "Make sure that the program handles this error. If the call is valid, `bench replay` "
              "shows whether the driver is at fault."};
    case unknown_handle:
      return {"A handle or a pointer must be one that OpenCL returned.",
              "Check that the call which makes it succeeded, and that the variable is set."};
    case use_after_release:
      return {
          "An object must not be used after its last release, nor SVM after it is freed. A "
          "kernel keeps no reference to its arguments.",
          "Move the release after the last use, or retain the object for each owner."};
    case released_too_often:
      return {"A program may release only the references that it got by creating or retaining.",
              "Remove one of the two releases, or retain the object where it is shared."};
    case released_while_held:
      return {"Only events may be released while a command waits for a user event.",
              "Call clSetUserEventStatus first."};
    case leak:
      return {"An object keeps its resources until the program releases its last reference.",
              "Release each object when it is no longer needed. Pass NULL for an unwanted event."};
    case hazard:
      return {
          "Two commands that touch the same bytes, one of them writing, need an order. Only an "
          "in-order queue, an event, a barrier or a wait by the host gives one.",
          "Put the earlier command's event in the later one's wait list, and flush the earlier "
          "queue; or wait for the earlier command first."};
    case source_changed:
      return {"The source of a non-blocking command must stay as it is until that is complete.",
              "Wait for the command's event before changing or freeing the memory, or let the call "
              "block."};
    case used_too_early:
      return {"The memory of a non-blocking read or map must not be used until that is complete.",
              "Wait for the command's event before using the memory, or let the call block."};
    case host_memory_changed:
      return {
          "A driver may keep its own copy of host-pointer memory and of coarse-grained SVM, so "
          "the host's changes count only while the memory is mapped for writing.",
          "Map the memory for writing, change it, and unmap it."};
    case used_while_mapped:
      return {
          "No command may use an object that is mapped for writing, or write to one that is "
          "mapped for reading.",
          "Unmap the object before the command, and map it again afterwards."};
    case not_mapped:
      return {"A mapped pointer is valid only until its unmap, and for the object that it maps.",
              "Finish with the pointer before the unmap, or map the object again."};
    case out_of_bounds:
      return {"A command must stay within its SVM allocation.",
              "Correct the size, which is in bytes, or allocate more."};
    case never_set:
      return {"A command that waits for a user event runs only once the program has set that.",
              "Call clSetUserEventStatus on every path, and before waiting in the same thread."};
    case unflushed:
      return {"A queue must be flushed before another queue's command waits for one of its events.",
              "Call clFlush on the queue that the event comes from."};
    case blocking_in_callback:
      return {"A callback must not block, build, or create a context or a queue.",
              "Use the non-blocking form with a callback of its own, or leave the work to another "
              "thread."};
    case shared_kernel:
      return {"A kernel object has one set of arguments, which threads must not set at once.",
              "Give each thread a kernel object of its own, or hold a lock from the first "
              "clSetKernelArg until the launch is enqueued."};
    case portability:
      return {"Devices differ in their limits and features, and the specification guarantees few.",
              "Ask the device with clGetDeviceInfo or clGetKernelWorkGroupInfo, and adapt to the "
              "answer."};
  }
  return {};
}

}  // namespace clbench::validate
