// Follows each kernel's arguments, and the objects that can be arguments.

#include <cstring>
#include "harness/capture/layer/process.hpp"
#include "support/hash.hpp"

namespace clbench::layer {
namespace {

void note_kernel(cl_kernel kernel, cl_program program) {
  KernelState state{.name = asked_text(below().clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME)};
  state.arguments.resize(asked<cl_uint>(below().clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS));
  process().with_objects([&](Objects& objects) {
    const auto known = objects.programs.find(program);
    const bool is_known = known != objects.programs.end();
    if (is_known) state.program = known->second.built;
    state.tally = &process().spool.tallies().kernel(
        hash64(state.name) + (is_known ? known->second.key : 0), state.name);
    objects.kernels[kernel] = std::move(state);
  });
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

template <class Change>
cl_int changing(cl_int code, Change change) {
  if (code == CL_SUCCESS) quietly([&] { process().with_objects(change); });
  return code;
}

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
    if (block != nullptr)
      changing(CL_SUCCESS, [&](Objects& objects) {
        // Those that were freed through a queue are still here.
        objects.svm.erase(objects.svm.lower_bound(block),
                          objects.svm.lower_bound(static_cast<char*>(block) + bytes));
        objects.svm[block] = {bytes, (flags & CL_MEM_SVM_ATOMICS) != 0};
      });
    return block;
  });
  wrap<&Table::clSVMFree>(table, [](auto inner, cl_context context, void* block) {
    changing(CL_SUCCESS, [&](Objects& objects) { objects.svm.erase(block); });
    inner(context, block);
  });
}

}  // namespace

void hook_kernels(cl_icd_dispatch& table) {
  using Table = cl_icd_dispatch;
  hook_memory(table);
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
        });
      });
  wrap<&Table::clSetKernelExecInfo>(
      table,
      [](auto inner, cl_kernel kernel, cl_kernel_exec_info name, size_t bytes, const void* value) {
        return changing(inner(kernel, name, bytes, value), [&](Objects& objects) {
          KernelState& state = objects.kernels.at(kernel);
          if (name != CL_KERNEL_EXEC_INFO_SVM_PTRS) {
            state.unsupported |=
                bytes != sizeof(cl_bool) || *static_cast<const cl_bool*>(value) != CL_FALSE;
            return;
          }
          const auto* pointers = static_cast<const void* const*>(value);
          state.svm_pointers.assign(pointers, pointers + bytes / sizeof(void*));
        });
      });
}

}  // namespace clbench::layer
