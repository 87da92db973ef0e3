#include "harness/capture/layer/waiting.hpp"

#include <algorithm>
#include <thread>
#include "harness/capture/layer/process.hpp"

namespace clbench::layer {
namespace {

/// A callback's thread is the driver's, which may be the one that would do the work.
thread_local bool in_callback = false;

struct EventCallback {
  void (*function)(cl_event, cl_int, void*);
  void* data;
};

void call_back(cl_event event, cl_int state, void* wrapped) {
  const std::unique_ptr<EventCallback> callback(static_cast<EventCallback*>(wrapped));
  const bool was = std::exchange(in_callback, true);
  callback->function(event, state, callback->data);
  in_callback = was;
}

template <auto... entries>
void hook_host_code(cl_icd_dispatch& table) {
  const auto hook = [](auto inner, auto... arguments) {
    process().device_may_need_host = true;
    return inner(arguments...);
  };
  (wrap<entries>(table, hook), ...);
}

}  // namespace

cl_int progress_of(std::span<const cl_event> events) {
  cl_int least = CL_COMPLETE;
  for (cl_event event : events) {
    const auto state =
        asked<cl_int>(below().clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (state > CL_COMPLETE) return state;
    least = std::min(least, state);
  }
  return least;
}

bool may_wait_for_program() {
  return in_callback || process().with_objects([](const Objects& objects) {
    return !objects.open_user_events.empty() || objects.svm_blocks_with_atomics > 0;
  });
}

bool wait_if_safe(std::span<const cl_event> events) {
  const Seconds limit(in_callback                      ? 0
                      : may_wait_for_program()         ? 0.02
                      : process().device_may_need_host ? 2
                                                       : 30);
  // This loop polls, because clWaitForEvents has no limit.
  for (const Stopwatch waiting; progress_of(events) > CL_COMPLETE;) {
    const Seconds waited = waiting.elapsed();
    if (waited >= limit) return false;
    std::this_thread::sleep_for(std::min(waited / 8, Seconds(1e-3)) + Seconds(1e-6));
  }
  return true;
}

void hook_waiting(cl_icd_dispatch& table) {
  using Table = cl_icd_dispatch;
  wrap<&Table::clCreateUserEvent>(table, [](auto inner, cl_context context, cl_int* error) {
    cl_event made = inner(context, error);
    if (made != nullptr)
      quietly([&] {
        process().with_objects([&](Objects& objects) { objects.open_user_events.insert(made); });
      });
    return made;
  });
  wrap<&Table::clSetUserEventStatus>(table, [](auto inner, cl_event event, cl_int state) {
    const cl_int code = inner(event, state);
    if (code == CL_SUCCESS)
      process().with_objects([&](Objects& objects) { objects.open_user_events.erase(event); });
    return code;
  });
  wrap<&Table::clSetEventCallback>(
      table, [](auto inner, cl_event event, cl_int state, auto function, void* data) {
        if (function == nullptr) return inner(event, state, function, data);
        auto* callback = new EventCallback{function, data};
        const cl_int code = inner(event, state, call_back, callback);
        if (code != CL_SUCCESS) delete callback;
        return code;
      });
  hook_host_code<&Table::clSetEventCallback, &Table::clEnqueueNativeKernel,
                 &Table::clSetMemObjectDestructorCallback, &Table::clEnqueueSVMFree,
                 &Table::clCreatePipe>(table);
}

}  // namespace clbench::layer
