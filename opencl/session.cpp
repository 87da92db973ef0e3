#include "opencl/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include "support/text.hpp"

namespace clbench::opencl {
namespace {

std::string first_diagnostic(const std::string& log) {
  const auto lines = split(log, "\n");
  for (const auto line : lines) {
    if (line.find("error") != std::string_view::npos) return std::string(trimmed(line));
  }
  return lines.empty() ? "the build failed with an empty log" : std::string(trimmed(lines.front()));
}

}  // namespace

void Session::enter(Phase phase, std::string kernel) {
  if (quiet_) return;
  activity_ = {.phase = phase, .kernel = std::move(kernel)};
  announcer_(activity_);
}

void Session::announce(const char* name) {
  activity_.call = name;
  if (activity_.phase != Phase::timing) announcer_(activity_);
}

void Session::require(cl_int code) const {
  if (code == CL_SUCCESS) return;
  auto ended =
      ending(Status::api_error, fmt::format("{} returned {}", activity_.call, error_name(code)));
  ended.failure.api_error = error_name(code);
  throw ended;
}

cl::Program Session::build(const cl::Context& context, const cl::Device& device,
                           const std::string& source, const std::string& options) {
  auto program = create("clCreateProgramWithSource",
                        [&](cl_int* error) { return cl::Program(context, source, false, error); });
  announce("clBuildProgram");
  cl_device_id id = device();
  require_built(clBuildProgram(program(), 1, &id, options.c_str(), nullptr, nullptr), program,
                device);
  return program;
}

void Session::require_built(cl_int code, const cl::Program& program,
                            const cl::Device& device) const {
  const auto refusals = {CL_BUILD_PROGRAM_FAILURE,   CL_INVALID_BUILD_OPTIONS,
                         CL_COMPILE_PROGRAM_FAILURE, CL_INVALID_COMPILER_OPTIONS,
                         CL_LINK_PROGRAM_FAILURE,    CL_INVALID_LINKER_OPTIONS};
  if (std::ranges::count(refusals, code) != 0) {
    const std::string log =
        program() == nullptr ? "" : program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device);
    auto ended = ending(Status::build_error, first_diagnostic(log));
    ended.failure.api_error = error_name(code);
    ended.failure.build_log = log;
    throw ended;
  }
  require(code);
}

void Session::finish(const cl::CommandQueue& queue, const cl::Event& event) {
  call("clFinish", [&] { return queue.finish(); });
  if (event() == nullptr) return;
  // A driver can return success from every call and run nothing; only the event shows it.
  cl_int state = CL_COMPLETE;
  require(event.getInfo(CL_EVENT_COMMAND_EXECUTION_STATUS, &state));
  if (state >= 0) return;
  auto ended = ending(Status::api_error,
                      fmt::format("clFinish succeeded, but the command's status is {}", state));
  ended.failure.api_error = fmt::format("execution status {}", state);
  throw ended;
}

CaseEnded Session::ending(Status status, std::string detail) const {
  return CaseEnded({.status = status, .activity = activity_, .detail = std::move(detail)});
}

}  // namespace clbench::opencl
