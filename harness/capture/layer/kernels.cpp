// Follows each kernel's arguments, and the objects that can be arguments.

#include <algorithm>
#include <cstring>
#include "harness/capture/layer/host_pointers.hpp"
#include "harness/capture/layer/process.hpp"
#include "plans/build_options.hpp"

namespace clbench::layer {
namespace {

using recording::Reason;

bool driver_reports_variables(cl_program handle, const Program& program) {
  const bool is_text = !program.is_spirv && !has_binary(program);
  if (is_text && requested_c_version(program.options) < 20) return false;
  std::array<cl_device_id, 256> devices{};
  below().clGetProgramInfo(handle, CL_PROGRAM_DEVICES, sizeof devices, devices.data(), nullptr);
  return devices[0] != nullptr &&
         !described(devices[0]).platform_version.starts_with("OpenCL 1.") &&
         asked<std::size_t>(below().clGetProgramBuildInfo, handle, devices[0],
                            CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE) > 0;
}

/// Returns what the recording would lack for every launch of a kernel.
std::optional<Reason> lack_of(cl_program handle, const KernelState& kernel) {
  const BuiltProgram* built = kernel.program.get();
  if (built == nullptr) return Reason::unknown_program;
  if (built->lacks_header) return Reason::missing_header;
  const recording::HiddenInputs& hidden = built->hidden_inputs;
  if (hidden.has_variables
          ? !hidden.independent_functions.contains(kernel.name)
          : !hidden.has_constants && driver_reports_variables(handle, built->program))
    return Reason::program_variables;
  return std::nullopt;
}

void note_kernel(cl_kernel kernel, cl_program program) {
  KernelState state{.name = asked_text(below().clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME)};
  state.arguments.resize(asked<cl_uint>(below().clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS));
  state.program =
      process().with_objects([&](Objects& objects) { return objects.programs[program].built; });
  state.always_left_out = lack_of(program, state);
  process().with_objects([&](Objects& objects) { objects.kernels[kernel] = std::move(state); });
}

/// The SVM of such a context comes from the heap, and the host can touch it with no map.
bool has_only_cpus(cl_context context) {
  std::array<cl_device_id, 256> devices{};
  below().clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices.data(), nullptr);
  return devices[0] != nullptr && std::ranges::all_of(devices, [](cl_device_id device) {
           return device == nullptr ||
                  (asked<cl_device_type>(below().clGetDeviceInfo, device, CL_DEVICE_TYPE) &
                   CL_DEVICE_TYPE_CPU) != 0;
         });
}

void forget_svm(Objects& objects, const void* start) {
  const auto block = objects.svm.find(start);
  if (block == objects.svm.end()) return;
  if (block->second.has_atomics) --objects.svm_blocks_with_atomics;
  objects.svm.erase(block);
}

/// Only its value tells a handle from a number of the same size.
KernelArgument argument_of(const Objects& objects, std::size_t bytes, const void* value) {
  if (value == nullptr) return Argument(LocalMemory{bytes});
  if (void* handle = nullptr; bytes == sizeof handle) {
    std::memcpy(&handle, value, bytes);
    if (objects.memory.contains(static_cast<cl_mem>(handle))) return static_cast<cl_mem>(handle);
    if (const auto sampler = objects.samplers.find(static_cast<cl_sampler>(handle));
        sampler != objects.samplers.end())
      return Argument(sampler->second);
    if (objects.queues.contains(static_cast<cl_command_queue>(handle))) return {};
  }
  return Argument(Value{bytes_of_each(std::span(static_cast<const char*>(value), bytes))});
}

template <auto... entries>
void hook_makers(cl_icd_dispatch& table) {
  const auto hook = [](auto inner, auto... arguments) {
    auto* made = inner(arguments...);
    if (made != nullptr) quietly([&] { note_made(made); });
    return made;
  };
  (wrap<entries>(table, hook), ...);
}

void hook_memory(cl_icd_dispatch& table) {
  using Table = cl_icd_dispatch;
  hook_makers<&Table::clCreateBuffer, &Table::clCreateBufferWithProperties,
              &Table::clCreateSubBuffer, &Table::clCreateImage, &Table::clCreateImage2D,
              &Table::clCreateImage3D, &Table::clCreateImageWithProperties, &Table::clCreatePipe,
              &Table::clCreateFromGLBuffer, &Table::clCreateFromGLTexture,
              &Table::clCreateFromGLTexture2D, &Table::clCreateFromGLTexture3D,
              &Table::clCreateFromGLRenderbuffer, &Table::clCreateSampler,
              &Table::clCreateSamplerWithProperties, &Table::clCreateCommandQueue,
              &Table::clCreateCommandQueueWithProperties>(table);
  wrap<&Table::clRetainMemObject>(table, [](auto inner, cl_mem memory) {
    return changing(inner(memory), [&](Objects& objects) { ++objects.memory[memory]; });
  });
  wrap<&Table::clReleaseMemObject>(table, [](auto inner, cl_mem memory) {
    changing(CL_SUCCESS, [&](Objects& objects) {
      if (--objects.memory[memory] <= 0) objects.memory.erase(memory);
    });
    return inner(memory);
  });
  wrap<&Table::clSVMAlloc>(table, [](auto inner, cl_context context, cl_svm_mem_flags flags,
                                     size_t bytes, cl_uint alignment) {
    void* block = inner(context, flags, bytes, alignment);
    if ((flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0) process().device_may_need_host = true;
    if (block != nullptr && !process().spool.choices().calls_only && has_only_cpus(context))
      quietly([&] { spoil_stale_addresses({static_cast<std::uint8_t*>(block), bytes}); });
    if (block != nullptr)
      changing(CL_SUCCESS, [&](Objects& objects) {
        forget_svm(objects, block);
        objects.svm[block] = {bytes, (flags & CL_MEM_SVM_ATOMICS) != 0};
        if (objects.svm[block].has_atomics) ++objects.svm_blocks_with_atomics;
      });
    return block;
  });
  wrap<&Table::clSVMFree>(table, [](auto inner, cl_context context, void* block) {
    changing(CL_SUCCESS, [&](Objects& objects) { forget_svm(objects, block); });
    inner(context, block);
  });
  wrap<&Table::clEnqueueSVMFree>(
      table, [](auto inner, cl_command_queue queue, cl_uint count, void** blocks, auto... rest) {
        changing(CL_SUCCESS, [&](Objects& objects) {
          for (cl_uint i = 0; blocks != nullptr && i < count; ++i) forget_svm(objects, blocks[i]);
        });
        return inner(queue, count, blocks, rest...);
      });
}

}  // namespace

void note_made(cl_mem memory) {
  process().with_objects([&](Objects& objects) { objects.memory[memory] = 1; });
}

void note_made(cl_command_queue queue) {
  process().with_objects([&](Objects& objects) { objects.queues.insert(queue); });
}

void note_made(cl_sampler handle) {
  const auto mode = [&](cl_sampler_info query) {
    return asked<cl_uint>(below().clGetSamplerInfo, handle, query);
  };
  const Sampler sampler{mode(CL_SAMPLER_NORMALIZED_COORDS) != 0, mode(CL_SAMPLER_ADDRESSING_MODE),
                        mode(CL_SAMPLER_FILTER_MODE)};
  process().with_objects([&](Objects& objects) { objects.samplers[handle] = sampler; });
}

std::map<const void*, SvmBlock>::const_iterator svm_block_at(const Objects& objects,
                                                             const void* pointer) {
  auto block = objects.svm.upper_bound(pointer);
  if (block == objects.svm.begin()) return objects.svm.end();
  --block;
  const std::uintptr_t offset =
      reinterpret_cast<std::uintptr_t>(pointer) - reinterpret_cast<std::uintptr_t>(block->first);
  return offset < block->second.bytes ? block : objects.svm.end();
}

void hook_kernels(cl_icd_dispatch& table) {
  using Table = cl_icd_dispatch;
  hook_memory(table);
  hook_extensions(table);
  wrap<&Table::clCreateKernel>(table,
                               [](auto inner, cl_program program, const char* name, cl_int* error) {
                                 cl_kernel made = inner(program, name, error);
                                 if (made != nullptr) quietly([&] { note_kernel(made, program); });
                                 return made;
                               });
  wrap<&Table::clCreateKernelsInProgram>(
      table, [](auto inner, cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* count) {
        cl_uint made = 0;
        const cl_int code = inner(program, room, kernels, &made);
        if (code == CL_SUCCESS && count != nullptr) *count = made;
        for (cl_uint i = 0; code == CL_SUCCESS && kernels != nullptr && i < made; ++i)
          quietly([&] { note_kernel(kernels[i], program); });
        return code;
      });
  wrap<&Table::clCloneKernel>(table, [](auto inner, cl_kernel kernel, cl_int* error) {
    cl_kernel made = inner(kernel, error);
    if (made != nullptr)
      changing(CL_SUCCESS,
               [&](Objects& objects) { objects.kernels[made] = objects.kernels.at(kernel); });
    return made;
  });
  wrap<&Table::clReleaseKernel>(table, [](auto inner, cl_kernel kernel) {
    if (asked<cl_uint>(below().clGetKernelInfo, kernel, CL_KERNEL_REFERENCE_COUNT) == 1)
      changing(CL_SUCCESS, [&](Objects& objects) { objects.kernels.erase(kernel); });
    return inner(kernel);
  });
  wrap<&Table::clSetKernelArg>(
      table, [](auto inner, cl_kernel kernel, cl_uint index, size_t bytes, const void* value) {
        return changing(inner(kernel, index, bytes, value), [&](Objects& objects) {
          objects.kernels.at(kernel).arguments.at(index) = argument_of(objects, bytes, value);
        });
      });
  wrap<&Table::clSetKernelArgSVMPointer>(
      table, [](auto inner, cl_kernel kernel, cl_uint index, const void* pointer) {
        return changing(inner(kernel, index, pointer), [&](Objects& objects) {
          objects.kernels.at(kernel).arguments.at(index) =
              pointer == nullptr ? KernelArgument(Argument(NullBuffer{})) : SvmPointer{pointer};
          if (pointer != nullptr && svm_block_at(objects, pointer) == objects.svm.end())
            process().device_may_need_host = true;
        });
      });
  wrap<&Table::clSetKernelExecInfo>(
      table,
      [](auto inner, cl_kernel kernel, cl_kernel_exec_info name, size_t bytes, const void* value) {
        return changing(inner(kernel, name, bytes, value), [&](Objects& objects) {
          KernelState& state = objects.kernels.at(kernel);
          if (name != CL_KERNEL_EXEC_INFO_SVM_PTRS) {
            const bool is_on =
                bytes != sizeof(cl_bool) || *static_cast<const cl_bool*>(value) != CL_FALSE;
            if (name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM) {
              state.reaches_system_svm = is_on;
            } else {
              state.reaches_extension_memory |= is_on;
            }
            if (is_on) process().device_may_need_host = true;
            return;
          }
          const auto* pointers = static_cast<const void* const*>(value);
          state.svm_pointers.assign(pointers, pointers + bytes / sizeof(void*));
        });
      });
}

}  // namespace clbench::layer
