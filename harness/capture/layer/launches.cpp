// Hooks the calls that launch kernels, and those after which a capture may be able to go on.

#include "harness/capture/layer/selection.hpp"

namespace clbench::layer {
namespace {

/// `enqueue(count, wait_list, event)` is the program's own call.
template <class Enqueue>
cl_int recorded(cl_command_queue queue, cl_kernel kernel, const WorkSizes& sizes, cl_uint count,
                const cl_event* events, cl_event* event, Enqueue enqueue) {
  std::shared_ptr<Capture> capture;
  std::vector<cl_event> wait_list;
  quietly([&] {
    if (queue == nullptr || (count == 0) != (events == nullptr)) return;
    auto begun = select_launch(queue, kernel, sizes, {events, count});
    if (!begun) return;
    wait_list = begun->before_launch();
    wait_list.insert(wait_list.end(), events, events + count);
    capture = std::move(begun);
  });
  if (!capture) return enqueue(count, events, event);
  cl_event own = nullptr;
  const cl_int code = enqueue(static_cast<cl_uint>(wait_list.size()),
                              wait_list.empty() ? nullptr : wait_list.data(), &own);
  quietly([&] {
    capture->after_launch(code, own);
    if (capture->advance()) return;
    const std::lock_guard lock(process().pending_mutex);
    process().pending.push_back(capture);
  });
  if (code == CL_SUCCESS && event != nullptr) *event = own;
  if (code == CL_SUCCESS && event == nullptr) below().clReleaseEvent(own);
  return code;
}

std::span<const std::size_t> sizes_of(const std::size_t* sizes, cl_uint axes) {
  return {sizes, sizes == nullptr || axes > 3 ? 0 : axes};
}

/// The driver is called with no lock held, since it may run a callback that launches a kernel.
void advance_pending_captures() {
  std::list<std::shared_ptr<Capture>> taken;
  std::unique_lock lock(process().pending_mutex);
  if (process().pending.empty()) return;
  taken.swap(process().pending);
  lock.unlock();
  taken.remove_if([](const auto& capture) {
    bool is_done = true;
    quietly([&] { is_done = capture->advance(); });
    return is_done;
  });
  lock.lock();
  process().pending.splice(process().pending.begin(), taken);
}

/// After these calls, launches that had to wait may have run.
template <auto... entries>
void hook_progress(cl_icd_dispatch& table) {
  const auto hook = [](auto inner, auto... arguments) {
    const auto result = inner(arguments...);
    quietly(advance_pending_captures);
    return result;
  };
  (wrap<entries>(table, hook), ...);
}

}  // namespace

void hook_launches(cl_icd_dispatch& table) {
  using Table = cl_icd_dispatch;
  wrap<&Table::clEnqueueNDRangeKernel>(
      table, [](auto inner, cl_command_queue queue, cl_kernel kernel, cl_uint axes,
                const size_t* offset, const size_t* global, const size_t* local, cl_uint count,
                const cl_event* events, cl_event* event) {
        return recorded(queue, kernel,
                        {sizes_of(global, axes), sizes_of(local, axes), sizes_of(offset, axes)},
                        count, events, event, [&](auto... rest) {
                          return inner(queue, kernel, axes, offset, global, local, rest...);
                        });
      });
  wrap<&Table::clEnqueueTask>(table, [](auto inner, cl_command_queue queue, cl_kernel kernel,
                                        cl_uint count, const cl_event* events, cl_event* event) {
    const std::array<std::size_t, 1> one{1};
    return recorded(queue, kernel, {one, one, {}}, count, events, event,
                    [&](auto... rest) { return inner(queue, kernel, rest...); });
  });
  hook_progress<&Table::clFinish, &Table::clWaitForEvents, &Table::clGetEventInfo,
                &Table::clEnqueueReadBuffer, &Table::clEnqueueReadImage, &Table::clEnqueueMapBuffer,
                &Table::clEnqueueMapImage, &Table::clEnqueueSVMMap, &Table::clEnqueueNDRangeKernel,
                &Table::clSetUserEventStatus, &Table::clReleaseCommandQueue>(table);
}

}  // namespace clbench::layer
