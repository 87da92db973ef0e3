#include "harness/run/worker/audit.hpp"

#include "harness/run/protocol/protocol.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

namespace clbench::worker {
namespace {

struct ImageName {
  ImageKind kind;
  std::string_view type;
  std::string_view words;
};

constexpr ImageName image_names[] = {
    {ImageKind::two_d, "image2d_t", "an image"},
    {ImageKind::three_d, "image3d_t", "a 3-D image"},
    {ImageKind::two_d_array, "image2d_array_t", "an array of images"},
    {ImageKind::one_d, "image1d_t", "a 1-D image"},
    {ImageKind::one_d_array, "image1d_array_t", "an array of 1-D images"},
    {ImageKind::one_d_buffer, "image1d_buffer_t", "a buffer's image"}};

/// What the driver says that a kernel's parameter is. Empty if it does not say.
std::string_view kind_of_parameter(cl_kernel_arg_address_qualifier space, std::string_view type) {
  if (type.empty()) return "";
  for (const ImageName& image : image_names) {
    if (type.starts_with(image.type)) return image.words;
  }
  if (type == "sampler_t") return "a sampler";
  if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) return "local memory";
  if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE) return "a value";
  return type.ends_with('*')         ? "a buffer"
         : type.starts_with("image") ? "another kind of image"
                                     : "";
}

std::string_view kind_of_argument(const Argument& argument, const Plan& plan) {
  if (const auto id = buffer_of(argument)) {
    const auto& image = plan.buffer(*id).image;
    return image ? std::ranges::find(image_names, image->kind, &ImageName::kind)->words
                 : "a buffer";
  }
  if (std::holds_alternative<Value>(argument)) return "a value";
  if (std::holds_alternative<Sampler>(argument)) return "a sampler";
  return std::holds_alternative<LocalMemory>(argument) ? "local memory" : "a buffer";
}

/// clSetKernelArg cannot tell these from a null buffer.
bool is_null_pointer(const Argument& argument) {
  const auto* local = std::get_if<LocalMemory>(&argument);
  const auto* value = std::get_if<Value>(&argument);
  return (local != nullptr && local->bytes == sizeof(cl_mem)) ||
         (value != nullptr && value->bytes == Bytes(sizeof(cl_mem)));
}

/// Whether a definition of `name` starts with its return type, so that no macro can make it a
/// kernel.
bool is_plain_function(std::string_view source, const std::string& name) {
  const auto at = source.find("void " + name + "(");
  const std::string_view before = trimmed(source.substr(0, at));
  return at != std::string_view::npos &&
         (before.ends_with(';') || before.ends_with('}') || before.ends_with("!*/"));
}

class Auditor {
 public:
  Auditor(opencl::Session& session, const cl::Context& context, const cl::Device& device,
          const Plan& plan, const DeviceFacts& facts)
      : session_(session), context_(context), device_(device), plan_(plan), facts_(facts) {}

  void examine(const Launch& launch) {
    const Program& program = plan_.programs.at(launch.program);
    cl::Program& built = programs_[launch.program];
    if (built() == nullptr)
      built = session_.build(context_, device_, program.source,
                             program.options + " -cl-kernel-arg-info");
    cl_int code = CL_SUCCESS;
    const cl::Kernel kernel(built, launch.kernel.c_str(), &code);
    // The driver may have lost the kernel, but then it could not be defined once more.
    if (code != CL_SUCCESS &&
        builds_with(program, fmt::format("kernel void {}(void) {{}}", launch.kernel))) {
      end(Status::error, "the program has no kernel " + launch.kernel);
    }
    if (code != CL_SUCCESS && is_plain_function(program.source, launch.kernel)) {
      end(Status::error, launch.kernel + " is a function, and lacks the word 'kernel'");
    }
    if (code != CL_SUCCESS) return;
    for (cl_uint index = 0; index < launch.arguments.size(); ++index)
      examine_argument(kernel, launch, index);

    const auto required = kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device_);
    std::vector<std::size_t> local = launch.local;
    local.resize(required.size(), 1);
    if (required[0] != 0 && !launch.local.empty() && !std::ranges::equal(local, required)) {
      end(Status::error,
          fmt::format(
              "kernel {} has reqd_work_group_size({}), so the test's local_size must be that",
              launch.kernel, fmt::join(required, ", ")));
    }
  }

 private:
  void examine_argument(const cl::Kernel& kernel, const Launch& launch, cl_uint index) {
    const Argument& argument = launch.arguments[index];
    const auto space = kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index);
    const std::string type = kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index);
    const std::string_view taken = kind_of_parameter(space, type);
    const std::string_view given = kind_of_argument(argument, plan_);
    if (taken.empty() || (taken == "a buffer" && is_null_pointer(argument))) return;
    const auto mistake = [&](std::string_view what, std::string_view wanted) {
      end(Status::error,
          fmt::format("the test gives {} as argument {}, and kernel {} takes {} ({})", what, index,
                      launch.kernel, wanted, type));
    };
    if (given != taken) mistake(given, taken);
    if (const auto* value = std::get_if<Value>(&argument)) {
      const std::size_t bytes = value->bytes.size();
      if (builds_with(plan_.programs[launch.program],
                      fmt::format("typedef char clbench_differs[sizeof({}) != {} ? 1 : -1];", type,
                                  bytes))) {
        mistake(fmt::format("{} bytes", bytes), "a value of another size");
      }
    }
    const auto* id = std::get_if<BufferId>(&argument);
    if (id != nullptr && space == CL_KERNEL_ARG_ADDRESS_CONSTANT &&
        plan_.buffer(*id).bytes > facts_.max_constant_buffer) {
      end(Status::skip,
          fmt::format("needs {} bytes of constant memory; CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE is {}",
                      plan_.buffer(*id).bytes, facts_.max_constant_buffer));
    }
  }

  /// Each question is put so that only a yes excuses the driver.
  bool builds_with(const Program& program, const std::string& ending) {
    const auto [answer, is_new] = answers_.try_emplace({&program, ending});
    if (!is_new) return answer->second;
    const cl::Program longer(context_, program.source + "\n" + ending + "\n");
    session_.announce("clBuildProgram");
    return answer->second = longer.build(device_, program.options.c_str()) == CL_SUCCESS;
  }

  [[noreturn]] void end(Status status, std::string detail) {
    session_.announce(protocol::audit_call);
    throw session_.ending(status, std::move(detail));
  }

  opencl::Session& session_;
  const cl::Context& context_;
  const cl::Device& device_;
  const Plan& plan_;
  const DeviceFacts& facts_;
  std::map<std::size_t, cl::Program> programs_;
  std::map<std::pair<const Program*, std::string>, bool> answers_;
};

}  // namespace

void audit(opencl::Session& session, const cl::Context& context, const cl::Device& device,
           const Plan& plan, const DeviceFacts& facts) {
  session.enter(Phase::build);
  Auditor auditor(session, context, device, plan, facts);
  for (const Step& step : plan.steps) {
    if (const auto* launch = std::get_if<Launch>(&step)) auditor.examine(*launch);
  }
}

}  // namespace clbench::worker
