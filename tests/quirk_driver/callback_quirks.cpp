// Callbacks that are lost, early, unreadable or fatal, and writes that complete late.

#include <chrono>
#include <list>
#include <string>
#include <thread>

#include "tests/quirk_driver/dispatch.hpp"

namespace quirk {
namespace {

struct ContextCallback {
  void(CL_CALLBACK* function)(const char*, const void*, std::size_t, void*) = nullptr;
  void* data = nullptr;
};
ContextCallback newest_callback;

void misuse_context_callback(cl_icd_dispatch& table, const Quirk* warning, const Quirk* segv) {
  intercept(table.clCreateContext, [](auto next, auto properties, auto count, auto devices,
                                      auto function, void* data, cl_int* error) {
    newest_callback = {function, data};
    return next(properties, count, devices, function, data, error);
  });
  const std::string fatal_call = segv != nullptr ? segv->text(0, "clBuildProgram") : "";
  intercept(table.clBuildProgram, [=](auto next, auto... arguments) {
    if (newest_callback.function != nullptr) {
      if (fatal_call == "clBuildProgram") allocate_registers();
      if (warning != nullptr) {
        newest_callback.function(warning->text(0, "Build warning").c_str(), nullptr, 0,
                                 newest_callback.data);
      }
    }
    return next(arguments...);
  });
  intercept(table.clReleaseContext, [=](auto next, cl_context context) {
    if (newest_callback.function != nullptr && fatal_call == "clReleaseContext")
      allocate_registers();
    return next(context);
  });
}

void lose_callbacks(cl_icd_dispatch& table) {
  intercept(table.clBuildProgram,
            [](auto next, auto program, auto count, auto devices, auto options, auto, auto) {
              return next(program, count, devices, options, nullptr, nullptr);
            });
  intercept(table.clSetEventCallback, [](auto...) { return CL_SUCCESS; });
  intercept(table.clSetMemObjectDestructorCallback, [](auto...) { return CL_SUCCESS; });
}

void call_back_early(cl_icd_dispatch& table) {
  intercept(table.clSetEventCallback, [](auto, auto event, auto state, auto function, void* data) {
    function(event, state, data);
    return CL_SUCCESS;
  });
  intercept(table.clSetMemObjectDestructorCallback,
            [](auto, auto buffer, auto function, void* data) {
              function(buffer, data);
              return CL_SUCCESS;
            });
}

void finish_writes_late(cl_icd_dispatch& table) {
  intercept(table.clEnqueueWriteBuffer, [below = table](auto next, auto queue, auto buffer,
                                                        cl_bool blocks, std::size_t offset,
                                                        std::size_t size, const void* source,
                                                        cl_uint count, auto events, auto event) {
    if (blocks == CL_FALSE || count != 0)
      return next(queue, buffer, blocks, offset, size, source, count, events, event);
    cl_context context = nullptr;
    below.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, nullptr);
    cl_event gate = below.clCreateUserEvent(context, nullptr);
    static std::list<std::string> copies;
    const std::string& copy = copies.emplace_back(static_cast<const char*>(source), size);
    const cl_int code = next(queue, buffer, CL_FALSE, offset, size, copy.data(), 1, &gate, event);
    std::thread([set = below.clSetUserEventStatus, gate] {
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
      set(gate, CL_COMPLETE);
    }).detach();
    return code;
  });
}

}  // namespace

void install_callback_quirks(cl_icd_dispatch& table) {
  const Quirk* warning = find("warning-callback");
  const Quirk* segv = find("callback-segv");
  if (warning != nullptr || segv != nullptr) misuse_context_callback(table, warning, segv);
  if (find("lost-callbacks") != nullptr) lose_callbacks(table);
  if (find("early-callbacks") != nullptr) call_back_early(table);
  if (find("late-writes") != nullptr) finish_writes_late(table);
}

}  // namespace quirk
