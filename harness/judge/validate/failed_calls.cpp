#include "plans/trace/opencl.hpp"

#include "harness/judge/validate/failed_calls.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/judge/validate/launch_plan.hpp"
#include "plans/trace/text.hpp"

namespace clbench::validate {
namespace {

using trace::Function;

/// Whether a call may well fail like this for going past one of the device's limits.
bool is_about_limits(std::int32_t status) {
  constexpr std::array codes{CL_INVALID_WORK_GROUP_SIZE,
                             CL_INVALID_WORK_ITEM_SIZE,
                             CL_INVALID_WORK_DIMENSION,
                             CL_INVALID_BUFFER_SIZE,
                             CL_MISALIGNED_SUB_BUFFER_OFFSET,
                             CL_IMAGE_FORMAT_NOT_SUPPORTED,
                             CL_INVALID_IMAGE_SIZE,
                             CL_INVALID_QUEUE_PROPERTIES,
                             CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                             CL_MEM_COPY_OVERLAP,
                             CL_OUT_OF_RESOURCES};
  return std::ranges::count(codes, status) != 0;
}

std::string_view usual_cause(std::int32_t status) {
  switch (status) {
    case CL_BUILD_PROGRAM_FAILURE:
    case CL_COMPILE_PROGRAM_FAILURE:
    case CL_LINK_PROGRAM_FAILURE:
      return "the compiler refused the program, and `bench show` prints a recording's build logs";
    case CL_INVALID_BUILD_OPTIONS:
    case CL_INVALID_COMPILER_OPTIONS:
    case CL_INVALID_LINKER_OPTIONS:
      return "the compiler does not know one of the options";
    case CL_INVALID_PROGRAM_EXECUTABLE:
      return "the program has not been built for this device";
    case CL_INVALID_BINARY:
      return "the binary is damaged, or is another driver's";
    case CL_INVALID_KERNEL_NAME:
      return "the program has no kernel of that name";
    case CL_INVALID_ARG_SIZE:
      return "arg_size is not the size of the parameter's type";
    case CL_INVALID_ARG_VALUE:
    case CL_INVALID_MEM_OBJECT:
    case CL_INVALID_SAMPLER:
      return "a value is not of the kind that its parameter needs";
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
      return "a command that it waits for has failed";
    case CL_PROFILING_INFO_NOT_AVAILABLE:
      return "the command is not complete yet";
    default:
      return model::is_shortage(status) ? "the driver ran out of memory or of another resource"
                                        : "";
  }
}

bool lacks_kernel(const model::State& state, const trace::Call& call) {
  const std::string source = source_text(state, call["program"].object);
  // The preprocessor can make a name that the source does not spell out.
  const model::Program* program = model::State::find(state.programs, call["program"].object);
  const std::string name = call["kernel_name"].data().text();
  return program != nullptr && !source.empty() && source.find("##") == std::string::npos &&
         source.find("#include") == std::string::npos &&
         (source + program->options).find(name) == std::string::npos;
}

}  // namespace

std::optional<model::Finding> explain_failure(const model::State& state, const trace::Call& call,
                                              const model::Expectation& expected) {
  using model::Result;
  const trace::Prototype& prototype = call.prototype();
  if (!call.failed() || expected.result >= Result::refused ||
      (prototype.action == trace::Action::query &&
       call.function != Function::clGetEventProfilingInfo) ||
      (call.function == Function::clCreateContextFromType && call.status == CL_DEVICE_NOT_FOUND))
    return std::nullopt;
  const std::int32_t status = *call.status;
  const auto finding = [&](bool certain, std::string_view cause) {
    return model::Finding{certain ? model::Mistake::invalid_call : model::Mistake::failed_call,
                          certain,
                          call.number,
                          0,
                          fmt::format("{} failed with {}{}{}", prototype.name,
                                      trace::status_text(status), cause.empty() ? "" : ": ", cause),
                          prototype.section};
  };
  if (expected.exceeds_device)
    return finding(is_about_limits(status) || status == CL_INVALID_OPERATION, expected.reason);
  if (status == CL_INVALID_KERNEL_NAME && lacks_kernel(state, call))
    return finding(true, fmt::format("the program has no kernel called {}",
                                     call["kernel_name"].data().text()));
  if (expected.result == Result::succeeds && !model::is_shortage(status))
    return finding(false, "the call seems valid, so the driver may be at fault");
  // For these codes, what the model left open is what the driver objects to.
  const bool is_as_suspected =
      status == CL_INVALID_WORK_GROUP_SIZE ||
      (status == CL_INVALID_OPERATION && call.prototype().find("map_flags"));
  return finding(false, is_as_suspected ? expected.reason : usual_cause(status));
}

}  // namespace clbench::validate
