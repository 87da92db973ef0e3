// Follows the extensions' calls that change what a launch is. The program calls those through
// addresses that it asks the driver for, so they bypass the dispatch table.

#include <array>
#include <string_view>
#include <utility>

#include "harness/capture/layer/selection.hpp"

namespace clbench::layer {
namespace {

/// Makes stand-ins for one extension function, which call `Hook()(inner, arguments...)`. Each
/// platform has its own function, so each gets its own stand-in.
template <class Hook, class Result, class... Arguments>
class StandIns {
 public:
  static void* for_function(void* inner) {
    constexpr auto stand_ins = all(std::make_index_sequence<most_platforms>());
    for (std::size_t slot = 0; slot < most_platforms; ++slot) {
      void* there = nullptr;
      if (inners[slot].compare_exchange_strong(there, inner) || there == inner)
        return reinterpret_cast<void*>(stand_ins[slot]);
    }
    return inner;
  }

 private:
  using Function = Result (*)(Arguments...);
  static constexpr std::size_t most_platforms = 8;

  template <std::size_t slot>
  static Result call(Arguments... arguments) {
    return Hook()(reinterpret_cast<Function>(inners[slot].load()), arguments...);
  }

  template <std::size_t... slots>
  static constexpr std::array<Function, most_platforms> all(std::index_sequence<slots...>) {
    return {&call<slots>...};
  }

  // A function pointer carries no context, so this has to be static.
  static inline std::array<std::atomic<void*>, most_platforms> inners{};
};

template <class Result, class... Arguments, class Hook>
void* stand_in(void* inner, Hook /*unused*/) {
  return StandIns<Hook, Result, Arguments...>::for_function(inner);
}

void count_launches_of(void* command_buffer, Objects& objects) {
  recording::Tallies& tallies = process().spool.tallies();
  for (recording::KernelTally* tally : objects.command_buffers[command_buffer]) {
    ++tallies.launches;
    ++tally->launches;
    tallies.last_kernel = tallies.index_of(*tally);
    tally->leave_out(recording::Reason::command_buffer);
  }
}

void* command_buffer_stand_in(std::string_view name, void* address) {
  if (name == "clCreateCommandBufferKHR") {
    return stand_in<void*, cl_uint, void*, void*, cl_int*>(address, [](auto inner, auto... given) {
      void* made = inner(given...);
      changing(CL_SUCCESS, [&](Objects& objects) { objects.command_buffers.erase(made); });
      return made;
    });
  }
  if (name == "clCommandNDRangeKernelKHR") {
    return stand_in<cl_int, void*, void*, void*, cl_kernel, cl_uint, void*, void*, void*, cl_uint,
                    void*, void*, void*>(
        address, [](auto inner, void* buffer, void* queue, void* properties, cl_kernel kernel,
                    auto... rest) {
          return changing(inner(buffer, queue, properties, kernel, rest...), [&](Objects& objects) {
            objects.command_buffers[buffer].push_back(&tally_of(objects.kernels.at(kernel)));
          });
        });
  }
  if (name == "clEnqueueCommandBufferKHR") {
    return stand_in<cl_int, cl_uint, void*, void*, cl_uint, void*, void*>(
        address, [](auto inner, cl_uint count, void* queues, void* buffer, auto... rest) {
          return changing(inner(count, queues, buffer, rest...),
                          [&](Objects& objects) { count_launches_of(buffer, objects); });
        });
  }
  return address;
}

void* with_stand_in(const char* given_name, void* address) {
  if (given_name == nullptr || address == nullptr) return address;
  const std::string_view name = given_name;
  const auto noting_object = [](auto inner, auto... given) {
    auto* made = inner(given...);
    if (made != nullptr) quietly([&] { note_made(made); });
    return made;
  };
  if (name == "clSetKernelArgMemPointerINTEL" || name == "clSetKernelArgSVMPointerARM" ||
      name == "clSetKernelArgDevicePointerEXT") {
    return stand_in<cl_int, cl_kernel, cl_uint, const void*>(
        address, [](auto inner, cl_kernel kernel, cl_uint index, const void* pointer) {
          process().device_may_need_host = true;
          return changing(inner(kernel, index, pointer), [&](Objects& objects) {
            objects.kernels.at(kernel).arguments.at(index) =
                pointer == nullptr ? KernelArgument(Argument(NullBuffer{})) : ExtensionPointer{};
          });
        });
  }
  if (name == "clCreateBufferWithPropertiesINTEL") {
    return stand_in<cl_mem, cl_context, void*, cl_mem_flags, size_t, void*, cl_int*>(address,
                                                                                     noting_object);
  }
  if (name == "clCreateBufferNV") {
    return stand_in<cl_mem, cl_context, cl_mem_flags, cl_bitfield, size_t, void*, cl_int*>(
        address, noting_object);
  }
  if (name == "clCreateCommandQueueWithPropertiesKHR") {
    return stand_in<cl_command_queue, cl_context, cl_device_id, void*, cl_int*>(address,
                                                                                noting_object);
  }
  if (name == "clCreateProgramWithILKHR") {
    return stand_in<cl_program, cl_context, const void*, size_t, cl_int*>(
        address,
        [](auto inner, cl_context context, const void* module, size_t bytes, cl_int* error) {
          return noted_as_spirv(inner(context, module, bytes, error), module, bytes);
        });
  }
  if (name.starts_with("clEnqueueWaitSemaphores")) process().device_may_need_host = true;
  return command_buffer_stand_in(name, address);
}

}  // namespace

void hook_extensions(cl_icd_dispatch& table) {
  using Table = cl_icd_dispatch;
  wrap<&Table::clGetExtensionFunctionAddress>(
      table, [](auto inner, const char* name) { return with_stand_in(name, inner(name)); });
  wrap<&Table::clGetExtensionFunctionAddressForPlatform>(
      table, [](auto inner, cl_platform_id platform, const char* name) {
        return with_stand_in(name, inner(platform, name));
      });
}

}  // namespace clbench::layer
