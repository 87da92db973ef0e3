// Chooses the launches to record.

#include <algorithm>
#include "harness/capture/layer/capture.hpp"
#include "harness/capture/layer/waiting.hpp"
#include "plans/device_limits.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace clbench::layer {
namespace {

using recording::Reason;

/// Each of the two accounts has a little time, and then a share of the program's.
bool can_afford(const std::atomic<double>& account, const Plan& plan, double share) {
  return account + 2 * reading_time(plan).count() < 2 + share * process().age.elapsed().count();
}

/// The first few distinct launches of a kernel are kept, and as many again that have new work
/// sizes.
std::optional<Reason> reason_to_pass_over(const KernelState& kernel, const Launch& launch) {
  const recording::Choices& choices = process().spool.choices();
  recording::KernelTally& tally = *kernel.tally;
  if (!passes_filter(choices.kernels, kernel.name)) return Reason::not_chosen;
  if (tally.kept >= 2 * choices.launches) return Reason::enough;
  const bool new_sizes =
      tally.tries < 64 * choices.launches &&
      process().spool.tallies().is_new(tally.key + hash64(fingerprint_of({.steps = {launch}})));
  if (new_sizes || (tally.kept < choices.launches && tally.tries < 16 * choices.launches))
    return std::nullopt;
  return Reason::enough;
}

/// Null if the launch is left out.
std::shared_ptr<Capture> begin_capture(cl_command_queue queue, cl_kernel handle, Launch launch,
                                       std::span<const cl_event> wait_list) {
  const KernelState kernel =
      process().with_objects([&](const Objects& objects) { return objects.kernels.at(handle); });
  recording::Tallies& tallies = process().spool.tallies();
  recording::KernelTally& tally = *kernel.tally;
  const std::uint64_t number = ++tallies.launches;
  ++tally.launches;
  tallies.last_kernel = static_cast<std::size_t>(&tally - tallies.kernels.data());
  const auto leave_out = [&](Reason reason) { return tally.leave_out(reason), nullptr; };
  if (!kernel.program) return leave_out(Reason::binary);
  if (launch.global.empty() ||
      std::ranges::count(launch.global, 0) + std::ranges::count(launch.local, 0) > 0)
    return leave_out(Reason::empty);
  launch.kernel = kernel.name;
  std::optional<Reason> surplus = reason_to_pass_over(kernel, launch);
  constexpr double keeping_share = 0.25;
  constexpr double watching_share = 0.15;
  if (surplus == Reason::not_chosen ||
      (surplus && !can_afford(process().watching_s, {}, watching_share)))
    return leave_out(*surplus);
  auto planned = plan_of(kernel, std::move(launch));
  if (!planned) return leave_out(Reason::unsupported);
  if (device_bytes(planned->plan) > recording::max_launch_bytes) return leave_out(Reason::no_room);
  if (!surplus && tally.tries > 0 && !can_afford(process().keeping_s, planned->plan, keeping_share))
    surplus = Reason::no_time;
  if (surplus &&
      (may_wait_for_program() || !can_afford(process().watching_s, planned->plan, watching_share)))
    return leave_out(*surplus);
  if (!surplus) ++tally.tries;
  return std::make_shared<Capture>(queue, std::move(*planned), number, tally, surplus, wait_list);
}

/// `enqueue(count, wait_list, event)` is the program's own call.
template <class Enqueue>
cl_int recorded(cl_command_queue queue, cl_kernel kernel, const std::function<Launch()>& launch,
                cl_uint count, const cl_event* events, cl_event* event, Enqueue enqueue) {
  std::shared_ptr<Capture> capture;
  std::vector<cl_event> wait_list;
  quietly([&] {
    if (queue == nullptr || (count == 0) != (events == nullptr)) return;
    auto begun = begin_capture(queue, kernel, launch(), {events, count});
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

std::vector<std::size_t> sizes_of(const std::size_t* sizes, cl_uint axes) {
  return sizes == nullptr || axes > 3 ? std::vector<std::size_t>()
                                      : std::vector(sizes, sizes + axes);
}

/// After these calls, launches that had to wait may have run.
template <auto... entries>
void hook_progress(cl_icd_dispatch& table) {
  const auto hook = [](auto inner, auto... arguments) {
    const auto result = inner(arguments...);
    quietly([] {
      if (const std::unique_lock lock(process().pending_mutex, std::try_to_lock); lock)
        process().pending.remove_if([](const auto& capture) { return capture->advance(); });
    });
    return result;
  };
  (wrap<entries>(table, hook), ...);
}

}  // namespace

void hook_launches(cl_icd_dispatch& table) {
  using Table = cl_icd_dispatch;
  wrap<&Table::clEnqueueNDRangeKernel>(table, [](auto inner, cl_command_queue queue,
                                                 cl_kernel kernel, cl_uint axes,
                                                 const size_t* offset, const size_t* global,
                                                 const size_t* local, cl_uint count,
                                                 const cl_event* events, cl_event* event) {
    return recorded(
        queue, kernel,
        [&] {
          return Launch{.global = sizes_of(global, axes),
                        .local = sizes_of(local, axes),
                        .offset = sizes_of(offset, axes)};
        },
        count, events, event,
        [&](auto... rest) { return inner(queue, kernel, axes, offset, global, local, rest...); });
  });
  wrap<&Table::clEnqueueTask>(table, [](auto inner, cl_command_queue queue, cl_kernel kernel,
                                        cl_uint count, const cl_event* events, cl_event* event) {
    return recorded(
        queue, kernel, [] { return Launch{.global = {1}, .local = {1}}; }, count, events, event,
        [&](auto... rest) { return inner(queue, kernel, rest...); });
  });
  hook_progress<&Table::clFinish, &Table::clWaitForEvents, &Table::clGetEventInfo,
                &Table::clEnqueueReadBuffer, &Table::clEnqueueReadImage, &Table::clEnqueueMapBuffer,
                &Table::clEnqueueMapImage, &Table::clEnqueueSVMMap, &Table::clEnqueueNDRangeKernel,
                &Table::clSetUserEventStatus, &Table::clReleaseCommandQueue>(table);
}

}  // namespace clbench::layer
