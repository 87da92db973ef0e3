#include "plans/trace/opencl.hpp"

#include "harness/judge/validate/launch_plan.hpp"

namespace clbench::validate {
namespace {

using model::State;
using trace::Arg;
using trace::Word;

/// A worker copies each buffer several times.
constexpr Word most_plan_bytes = 256 << 20;

std::vector<std::size_t> sizes_in(const trace::Call& call, std::string_view parameter) {
  if (call.function == trace::Function::clEnqueueTask && parameter != "global_work_offset")
    return {1};
  std::vector<std::size_t> sizes;
  for (const Arg& size : call[parameter].items()) sizes.push_back(size.number);
  return sizes;
}

Sampler sampler_made_by(const trace::Call& creation) {
  const auto mode = [&](std::string_view parameter, Word name, Word usual) {
    return static_cast<unsigned>(
        creation.function == trace::Function::clCreateSampler
            ? creation[parameter].number
            : model::property(creation["properties"], name).value_or(usual));
  };
  return {mode("normalized_coords", CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE) != 0,
          mode("addressing_mode", CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP),
          mode("filter_mode", CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST)};
}

Buffer buffer_like(const model::Memory& memory, Word skipped) {
  Buffer buffer{.bytes = memory.size - skipped, .contents = Literal{{0}}};
  if (const auto& image = memory.image) {
    buffer.bytes = image->whole().packed_size();
    buffer.image = {static_cast<unsigned>(image->order),
                    static_cast<unsigned>(image->channel_type),
                    image->size[0],
                    image->size[1],
                    image->size[2],
                    static_cast<ImageKind>(image->type)};
  }
  return buffer;
}

}  // namespace

bool is_launch(const trace::Call& call) {
  return call.function == trace::Function::clEnqueueNDRangeKernel ||
         call.function == trace::Function::clEnqueueTask;
}

std::string source_text(const State& state, trace::Object program) {
  const model::Life* life = state.life(program);
  std::string source;
  if (life == nullptr || !life->creation) return source;
  for (const Arg& part : (*life->creation)["strings"].items()) source += part.data().text();
  return source;
}

std::optional<Plan> plan_of_launch(const State& state, const trace::Call& call) {
  const trace::Object name = call["kernel"].object;
  const model::Kernel& kernel = state.kernels.at(name.key());
  const trace::Object program = state.life(name)->parent;
  Plan plan{.programs = {{source_text(state, program)}}};
  if (plan.programs[0].source.empty()) return std::nullopt;
  plan.programs[0].options = state.programs.at(program.key()).options;
  Launch launch{.kernel = kernel.name,
                .global = sizes_in(call, "global_work_size"),
                .local = sizes_in(call, "local_work_size"),
                .offset = sizes_in(call, "global_work_offset")};
  const trace::KernelInfo* info = state.kernel_info(name);
  Word bytes = 0;
  for (const auto& [index, argument] : kernel.arguments) {
    if (index != launch.arguments.size()) return std::nullopt;
    const model::Life* life = state.life(argument.object);
    if (const model::Memory* memory = state.memory(argument)) {
      bytes = trace::saturated_sum(bytes, memory->size);
      if (memory->type == CL_MEM_OBJECT_PIPE || argument.number >= memory->size ||
          bytes > most_plan_bytes)
        return std::nullopt;
      launch.arguments.emplace_back(plan.add(buffer_like(*memory, argument.number)));
    } else if (life != nullptr && argument.object.kind == trace::Kind::sampler) {
      launch.arguments.emplace_back(sampler_made_by(*life->creation));
    } else if (!argument.data().empty()) {
      launch.arguments.emplace_back(Value{argument.data().bytes()});
    } else if (const auto local = kernel.null_sizes.find(index); local != kernel.null_sizes.end()) {
      const unsigned space = info != nullptr && index < info->parameters.size()
                                 ? info->parameters[index].address_space
                                 : 0;
      const bool is_local =
          space == 0 ? local->second != sizeof(void*) : space == CL_KERNEL_ARG_ADDRESS_LOCAL;
      launch.arguments.push_back(is_local ? Argument(LocalMemory{local->second}) : NullBuffer{});
    } else {
      return std::nullopt;
    }
  }
  if (launch.global.empty() || launch.global.size() > 3) return std::nullopt;
  plan.steps.emplace_back(std::move(launch));
  return plan;
}

bool is_same_launch(const State& state, const trace::Call& call, const Plan& recorded) {
  const model::Kernel& kernel = state.kernels.at(call["kernel"].object.key());
  const auto* launch =
      recorded.steps.size() == 1 ? std::get_if<Launch>(recorded.steps.data()) : nullptr;
  if (launch == nullptr || launch->kernel != kernel.name ||
      launch->global != sizes_in(call, "global_work_size") ||
      launch->arguments.size() != kernel.arguments.size())
    return false;
  for (const auto& [index, argument] : kernel.arguments) {
    if (index >= launch->arguments.size()) return false;
    const auto* value = std::get_if<Value>(&launch->arguments[index]);
    if ((value != nullptr && value->bytes != argument.data().bytes()) ||
        buffer_of(launch->arguments[index]).has_value() != (state.memory(argument) != nullptr))
      return false;
  }
  return true;
}

}  // namespace clbench::validate
