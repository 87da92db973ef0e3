// The rules for programs, kernels and launches. Whether source is valid is not the model's matter.

#include <fmt/format.h>

#include <algorithm>

#include "harness/judge/model/rules.hpp"

namespace clbench::model {
namespace {

using enum Function;

void check_work_sizes(Rules& rules, const trace::KernelInfo* info, const std::string& options) {
  const Call& call = rules.call;
  const bool is_task = call.function == clEnqueueTask;
  const Arg one = is_task ? Arg::list({1}) : Arg();
  const Arg &global = is_task ? one : call["global_work_size"],
            &local = is_task ? one : call["local_work_size"];
  const Word dimensions = is_task ? 1 : call["work_dim"].number;
  if (rules.refused_if(dimensions == 0, CL_INVALID_WORK_DIMENSION, "work_dim is 0") ||
      rules.exceeds_device_if(dimensions > 3, "work_dim is above 3"))
    return;
  const bool is_required = info != nullptr && info->required_group[0] != 0;
  Word items = 1, group = 1;
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    items = trace::saturated_product(items, global.item(axis).number);
    rules.open_if(trace::saturated_sum(global.item(axis).number,
                                       call["global_work_offset"].item(axis).number) > 0xffffffff,
                  "its ids may not fit the device's size_t");
  }
  rules.open_if(items == 0 && (rules.version() < 21 || !local.is_null()), "it has no work-items");
  rules.open_if(is_required && local.is_null(), "texts differ on leaving a required size open");
  if (local.is_null() || items == 0) return;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Word size = axis < dimensions ? local.item(axis).number : 1;
    if (rules.unsupported_if(size == 0, "a local size is 0")) return;
    group = trace::saturated_product(group, size);
    if (is_required && size != info->required_group.at(axis))
      rules.refused_if(true, CL_INVALID_WORK_GROUP_SIZE,
                       fmt::format("local size {} is {}, but the kernel requires {}", axis, size,
                                   info->required_group.at(axis)));
    if (rules.device != nullptr && axis < rules.device->max_work_item_sizes.size() &&
        size > rules.device->max_work_item_sizes[axis])
      rules.exceeds_device_if(
          true, fmt::format("local size {} is {}, above the {} of CL_DEVICE_MAX_WORK_ITEM_SIZES",
                            axis, size, rules.device->max_work_item_sizes[axis]));
    if (axis >= dimensions || global.item(axis).number % size == 0) continue;
    const std::string uneven =
        fmt::format("global size {} is {}, which is no multiple of the local size {}", axis,
                    global.item(axis).number, size);
    const Life* program = rules.state.life(rules.state.life(call["kernel"].object)->parent);
    rules.refused_if(program != nullptr &&
                         program->creation->function == clCreateProgramWithSource &&
                         options.find("-cl-std=") == std::string::npos,
                     CL_INVALID_WORK_GROUP_SIZE, uneven);
    rules.open_if(true, uneven);
  }
  const Word of_device = rules.limit(CL_DEVICE_MAX_WORK_GROUP_SIZE);
  const bool is_kernels =
      info != nullptr && info->max_group_size != 0 && info->max_group_size <= of_device;
  const Word most = is_kernels ? info->max_group_size : of_device;
  if (group <= most) return;
  const std::string above =
      fmt::format("its work-groups have {} items, above the {} of {}", group, most,
                  is_kernels ? "CL_KERNEL_WORK_GROUP_SIZE" : "CL_DEVICE_MAX_WORK_GROUP_SIZE");
  // A launch that succeeded is tried again: NVIDIA gives 256 as the limit, and runs larger groups.
  if (rules.open_if(group <= of_device && call.status == CL_SUCCESS, above)) return;
  rules.exceeds_device_if(true, above);
}

/// The size of a scalar or a vector of OpenCL C; 0 for any other type.
Word built_in_size(std::string_view type) {
  constexpr std::array<std::pair<std::string_view, Word>, 6> scalars{
      {{"char", 1}, {"short", 2}, {"int", 4}, {"float", 4}, {"long", 8}, {"double", 8}}};
  constexpr std::array<std::pair<std::string_view, Word>, 6> widths{
      {{"", 1}, {"2", 2}, {"3", 4}, {"4", 4}, {"8", 8}, {"16", 16}}};
  if (type.starts_with('u')) type.remove_prefix(1);
  for (const auto& [scalar, bytes] : scalars) {
    for (const auto& [suffix, lanes] : widths) {
      if (type.starts_with(scalar) && type.substr(scalar.size()) == suffix) return bytes * lanes;
    }
  }
  return 0;
}

void check_program_creation(Rules& rules) {
  const Call& call = rules.call;
  const auto has_null = [](const Arg& list) {
    return list.items().empty() || std::any_of(list.items().begin(), list.items().end(),
                                               [](const Arg& item) { return item.is_null(); });
  };
  if (call.function == clCreateProgramWithSource) {
    rules.refused_if(has_null(call["strings"]), CL_INVALID_VALUE, "a string is missing");
  } else if (call.function == clCreateProgramWithBinary) {
    rules.refused_if(has_null(call["binaries"]) || has_null(call["lengths"]), CL_INVALID_VALUE,
                     "a binary is missing");
    for (const Arg& binary : call["binaries"].items()) {
      const Program* origin = State::find(rules.state.programs, binary.object);
      rules.unsupported_if(origin == nullptr, "its binary was not made in this trace");
      rules.open_if(origin != nullptr && origin->built != Program::Built::executable,
                    "it is no executable");
    }
  } else {
    rules.exceeds_device_if(call.function == clCreateProgramWithIL && rules.device != nullptr &&
                                !rules.device->takes_il,
                            "the device takes no intermediate language");
    rules.open_if(true, "the model does not judge programs");
  }
}

}  // namespace

void check_program_call(Rules& rules) {
  const Call& call = rules.call;
  const Program* program = State::find(rules.state.programs, call["program"].object);
  if (program == nullptr) return check_program_creation(rules);
  if (call.function == clBuildProgram || call.function == clCompileProgram) {
    rules.refused_if(call["pfn_notify"].is_null() && !call["user_data"].is_null(), CL_INVALID_VALUE,
                     "there is user_data but no callback");
    rules.refused_if(program->kernels > 0, CL_INVALID_OPERATION, "the program has kernels");
    rules.open_if(!program->from_binary || program->was_built ||
                      call.function == clCompileProgram || !call["options"].data().empty() ||
                      call["num_devices"].number > 1,
                  "the model does not judge programs");
    return;
  }
  rules.refused_if(
      program->built != Program::Built::executable && program->built != Program::Built::unknown,
      CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built");
  rules.refused_if(call.function == clCreateKernel && call["kernel_name"].is_null(),
                   CL_INVALID_VALUE, "kernel_name is NULL");
  rules.open_if(program->built != Program::Built::executable || call.function != clCreateKernel ||
                    !program->kernel_names->contains(call["kernel_name"].data().text()),
                "the model does not know the program's kernels");
}

void check_kernel_argument(Rules& rules) {
  const Call& call = rules.call;
  const Arg& value = call.args.back();
  if (call.function == clSetKernelExecInfo) {
    const bool is_list = call["param_name"].number == CL_KERNEL_EXEC_INFO_SVM_PTRS;
    rules.unsupported_if(is_list || value.item(0).number != 0 || !value.data().empty(),
                         "a kernel that follows pointers in memory cannot be replayed");
    rules.open_if(true, "the model has no rule for it");
    return;
  }
  const trace::KernelInfo* info = rules.state.kernel_info(call.args[0].object);
  const Word index = call.args[1].number;
  if (call.function == clSetKernelArgSVMPointer)
    rules.unsupported_if(!value.is_null() && value.object.kind != Kind::svm,
                         "system SVM is not recorded");
  if (rules.open_if(info == nullptr, "the kernel's parameters are not known")) return;
  if (index >= info->parameters.size()) {
    rules.refused_if(true, CL_INVALID_ARG_INDEX,
                     fmt::format("{} has no argument {}", info->name, index));
    return;
  }
  const trace::KernelParameter& parameter = info->parameters[index];
  const bool is_pointer = (parameter.address_space == CL_KERNEL_ARG_ADDRESS_GLOBAL ||
                           parameter.address_space == CL_KERNEL_ARG_ADDRESS_CONSTANT) &&
                          parameter.type.ends_with('*');
  const Memory* memory = rules.state.memory(value);
  const bool has_size = call.function != clSetKernelArg || call["arg_size"].number == sizeof(void*);
  if (is_pointer)
    rules.refused_if(!has_size && !value.is_null(), CL_INVALID_ARG_SIZE,
                     "arg_size is not that of a cl_mem");
  // Drivers differ on vectors of three.
  if (const Word needed = built_in_size(parameter.type);
      needed != 0 && !parameter.type.ends_with('3') && call.function == clSetKernelArg &&
      call["arg_size"].number != needed)
    rules.refused_if(
        true, CL_INVALID_ARG_SIZE,
        fmt::format("argument {} of {} has the type {}, of {} bytes, but arg_size is {}", index,
                    info->name, parameter.type, needed, call["arg_size"].number));
  if (parameter.address_space == CL_KERNEL_ARG_ADDRESS_LOCAL)
    rules.refused_if(!value.is_null(), CL_INVALID_ARG_VALUE,
                     "an argument in local memory has a value");
  // Bytes that name no object would be taken for a handle, which is the program's own risk.
  const auto plain = value.data().plain();
  rules.unsupported_if(
      is_pointer && std::any_of(plain.begin(), plain.end(), [](auto byte) { return byte != 0; }),
      "a pointer is given bytes that are no memory object");
  const bool fits = is_pointer && has_size &&
                    (value.is_null() ||
                     (memory != nullptr && !memory->image && memory->type != CL_MEM_OBJECT_PIPE &&
                      rules.state.context_of(value.object) == rules.state.context_of(call)));
  const Word size = call["arg_size"].number;
  const bool is_local = parameter.address_space == CL_KERNEL_ARG_ADDRESS_LOCAL && size > 0 &&
                        size <= rules.limit(CL_DEVICE_LOCAL_MEM_SIZE);
  const bool is_number = parameter.address_space == CL_KERNEL_ARG_ADDRESS_PRIVATE &&
                         !value.data().empty() && size == built_in_size(parameter.type);
  rules.open_if(!fits && !is_local && !is_number, "the size of the parameter's type is not known");
}

void check_launch(Rules& rules) {
  const Object name = rules.call["kernel"].object;
  const Kernel& kernel = rules.state.kernels.at(name.key());
  const trace::KernelInfo* info = rules.state.kernel_info(name);
  for (std::size_t index = 0; info != nullptr && index < info->parameters.size(); ++index) {
    if (!kernel.arguments.contains(index))
      rules.refused_if(true, CL_INVALID_KERNEL_ARGS,
                       fmt::format("argument {} of {} is not set", index, info->name));
  }
  rules.open_if(info == nullptr, "the kernel's parameters are not known");
  for (const auto& [index, argument] : kernel.arguments) {
    check_alive(rules, argument.object);
    const Memory* memory = rules.state.memory(argument);
    rules.open_if(argument.object &&
                      (rules.state.context_of(argument.object) != rules.state.context_of(name) ||
                       (memory != nullptr && memory->image)),
                  "the device may not take one of its arguments");
  }
  if (const auto undone = kernel.overwritten.find(rules.call.thread);
      undone != kernel.overwritten.end())
    rules.report(Mistake::shared_kernel, false, undone->second,
                 fmt::format("another thread replaced an argument of {} between this thread's "
                             "setting it and the launch",
                             kernel.name),
                 "A.2");
  Word local_bytes = 0;
  for (const auto& [index, size] : kernel.null_sizes)
    local_bytes = trace::saturated_sum(local_bytes, size == sizeof(void*) ? 0 : size);
  if (local_bytes > rules.limit(CL_DEVICE_LOCAL_MEM_SIZE))
    rules.exceeds_device_if(
        true,
        fmt::format(
            "its arguments take {} bytes of local memory, above the {} of CL_DEVICE_LOCAL_MEM_SIZE",
            local_bytes, rules.limit(CL_DEVICE_LOCAL_MEM_SIZE)));
  const Program* program = State::find(rules.state.programs, rules.state.life(name)->parent);
  const Context* context = State::find(rules.state.contexts, rules.state.context_of(name));
  rules.open_if(context != nullptr && context->devices.size() > 1,
                "it may not be built for this device");
  check_work_sizes(rules, info, program == nullptr ? "" : program->options);
}

}  // namespace clbench::model
