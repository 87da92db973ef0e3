// Kernels that do too little, too much, or take too long.

#include <algorithm>
#include <atomic>
#include <ctime>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <utility>

#include "tests/quirk_driver/dispatch.hpp"

namespace quirk {
namespace {

struct Objects {
  std::mutex mutex;
  std::set<cl_mem> buffers;
  std::map<cl_kernel, std::map<cl_uint, cl_mem>> arguments;
  std::map<cl_event, cl_event> kernel_before_delay;
};
Objects& objects = *new Objects;

template <class T>
T buffer_info(cl_mem buffer, cl_mem_info name) {
  T value[1] = {};
  pocl().clGetMemObjectInfo(buffer, name, sizeof value, value, nullptr);
  return value[0];
}

void track_buffer_arguments(cl_icd_dispatch& table) {
  const auto remembered = [](auto next, auto... arguments) {
    cl_mem buffer = next(arguments...);
    const std::lock_guard lock(objects.mutex);
    if (buffer != nullptr) objects.buffers.insert(buffer);
    return buffer;
  };
  intercept(table.clCreateBuffer, remembered);
  intercept(table.clCreateSubBuffer, remembered);
  intercept(table.clCreateKernel, [](auto next, auto... arguments) {
    cl_kernel kernel = next(arguments...);
    const std::lock_guard lock(objects.mutex);
    objects.arguments.erase(kernel);
    return kernel;
  });
  intercept(table.clSetKernelArg,
            [](auto next, cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
              cl_mem buffer = nullptr;
              if (size == sizeof(void*) && value != nullptr) std::memcpy(&buffer, value, size);
              const std::lock_guard lock(objects.mutex);
              if (objects.buffers.contains(buffer)) objects.arguments[kernel][index] = buffer;
              return next(kernel, index, size, value);
            });
}

void change_byte(cl_command_queue queue, cl_mem buffer, std::size_t at) {
  unsigned char byte = 0;
  pocl().clEnqueueReadBuffer(queue, buffer, CL_TRUE, at, 1, &byte, 0, nullptr, nullptr);
  byte += 0x41;  // odd, so that a second launch does not undo the first
  pocl().clEnqueueWriteBuffer(queue, buffer, CL_TRUE, at, 1, &byte, 0, nullptr, nullptr);
}

void damage(const Quirk& quirk, cl_command_queue queue, cl_mem buffer) {
  const auto size = buffer_info<std::size_t>(buffer, CL_MEM_SIZE);
  const auto offset = buffer_info<std::size_t>(buffer, CL_MEM_OFFSET);
  auto* parent = buffer_info<cl_mem>(buffer, CL_MEM_ASSOCIATED_MEMOBJECT);
  if (quirk.name == "corrupt") {
    change_byte(queue, buffer, std::min(static_cast<std::size_t>(quirk.number(0, 7)), size - 1));
  } else if (parent != nullptr) {
    change_byte(queue, parent, quirk.name == "write-past" ? offset + size : offset - 1);
  }
}

void damage_buffers(cl_icd_dispatch& table, const Quirk& quirk) {
  track_buffer_arguments(table);
  intercept(table.clEnqueueNDRangeKernel,
            [&quirk](auto next, cl_command_queue queue, cl_kernel kernel, auto... rest) {
              const cl_int code = next(queue, kernel, rest...);
              if (code != CL_SUCCESS || !armed()) return code;
              const std::lock_guard lock(objects.mutex);
              for (const auto& argument : objects.arguments[kernel]) {
                damage(quirk, queue, argument.second);
              }
              return code;
            });
}

struct Delay {
  cl_event kernel;
  double ratio;
};

double event_time(cl_event event, cl_profiling_info name) {
  cl_ulong time = 0;
  pocl().clGetEventProfilingInfo(event, name, sizeof time, &time, nullptr);
  return static_cast<double>(time);
}

/// The clock of PoCL's events.
double device_now() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC_RAW, &now);
  return static_cast<double>(now.tv_sec) * 1e9 + static_cast<double>(now.tv_nsec);
}

void spin(void* argument) {
  const auto& delay = *static_cast<const Delay*>(argument);
  const double start = event_time(delay.kernel, CL_PROFILING_COMMAND_START);
  const double end = event_time(delay.kernel, CL_PROFILING_COMMAND_END);
  while (device_now() < start + delay.ratio * (end - start)) {
  }
}

bool is_called(cl_kernel kernel, const std::string& name) {
  std::string found(name.size() + 1, ' ');
  pocl().clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, found.size(), found.data(), nullptr);
  return found == name + '\0';
}

/// A native kernel spins after each kernel, and the caller's event spans the two. An empty `name`
/// stands for every kernel.
void slow_down(cl_icd_dispatch& table, double ratio, const std::string& name) {
  intercept(table.clCreateCommandQueue,
            [](auto next, auto context, auto device, auto properties, cl_int* error) {
              return next(context, device, properties | CL_QUEUE_PROFILING_ENABLE, error);
            });
  intercept(
      table.clEnqueueNDRangeKernel,
      [ratio, name](auto next, auto queue, auto kernel, auto rank, auto offset, auto global,
                    auto local, auto waits, auto wait_list, cl_event* event) {
        Delay delay{nullptr, ratio};
        const bool is_slowed = armed() && (name.empty() || is_called(kernel, name));
        const cl_int code = next(queue, kernel, rank, offset, global, local, waits, wait_list,
                                 is_slowed ? &delay.kernel : event);
        if (delay.kernel == nullptr) return code;
        cl_event delayed = nullptr;
        const cl_int spun = pocl().clEnqueueNativeKernel(
            queue, spin, &delay, sizeof delay, 0, nullptr, nullptr, 1, &delay.kernel, &delayed);
        if (spun != CL_SUCCESS) return spun;
        const std::lock_guard lock(objects.mutex);
        // An address that comes round again belonged to an event that is gone.
        if (cl_event stale = std::exchange(objects.kernel_before_delay[delayed], delay.kernel)) {
          pocl().clReleaseEvent(stale);
        }
        if (event == nullptr) return pocl().clReleaseEvent(delayed);
        *event = delayed;
        return code;
      });
  intercept(table.clGetEventProfilingInfo,
            [](auto next, cl_event event, cl_profiling_info query, auto... reply) {
              cl_command_type type = 0;
              pocl().clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, nullptr);
              const std::lock_guard lock(objects.mutex);
              const bool of_kernel = type == CL_COMMAND_NATIVE_KERNEL &&
                                     query <= CL_PROFILING_COMMAND_START &&
                                     objects.kernel_before_delay.contains(event);
              return next(of_kernel ? objects.kernel_before_delay[event] : event, query, reply...);
            });
}

}  // namespace

void install_launch_quirks(cl_icd_dispatch& table) {
  if (const Quirk* skip = find("skip-kernels")) {
    static std::atomic<int> launches;
    const auto period = static_cast<int>(skip->number(0, 0));
    intercept(table.clEnqueueNDRangeKernel,
              [period](auto next, auto queue, auto kernel, auto rank, auto offset, auto global,
                       auto local, auto... events) {
                const bool spared = period > 0 && launches++ % period == 0;
                if (armed() && !spared) return pocl().clEnqueueMarkerWithWaitList(queue, events...);
                return next(queue, kernel, rank, offset, global, local, events...);
              });
  }
  for (const Quirk* quirk : {find("corrupt"), find("write-past"), find("write-before")}) {
    if (quirk == nullptr) continue;
    damage_buffers(table, *quirk);
    break;
  }
  if (const Quirk* slow = find("slow")) slow_down(table, slow->number(0, 2), slow->text(1));
}

}  // namespace quirk
