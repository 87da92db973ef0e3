#include "harness/run/worker/programs.hpp"

#include "opencl/newer_calls.hpp"
#include "support/text.hpp"

namespace clbench::worker {
namespace {

/// A foreign binary can crash a driver, so only the platform that made it is given it.
cl::Program loaded(opencl::Session& session, const cl::Context& context, const cl::Device& device,
                   const ProgramBinary& binary) {
  const std::string needs = "needs the driver that made its binary, " + binary.platform;
  const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
  if (trimmed(platform.getInfo<CL_PLATFORM_NAME>()) != binary.platform)
    throw session.ending(Status::skip, needs);
  session.announce("clCreateProgramWithBinary");
  const cl::Program::Binaries binaries{{binary.bytes.begin(), binary.bytes.end()}};
  cl_int code = CL_SUCCESS;
  cl::Program made(context, {device}, binaries, nullptr, &code);
  if (code != CL_SUCCESS)
    throw session.ending(Status::skip, needs + ", in the same version and on the same device");
  return made;
}

cl::Program unbuilt(opencl::Session& session, const cl::Context& context, const cl::Device& device,
                    const Program& program) {
  if (program.binary) return loaded(session, context, device, *program.binary);
  if (!program.is_spirv) {
    return session.create("clCreateProgramWithSource", [&](cl_int* error) {
      return cl::Program(context, program.source, false, error);
    });
  }
  cl_int code = CL_SUCCESS;
  cl::Program made(opencl::newer_call<cl_program(cl_context, const void*, std::size_t, cl_int*)>(
      session, "clCreateProgramWithIL")(context(), program.source.data(), program.source.size(),
                                        &code));
  session.require(code);
  for (const auto& [id, value] : program.constants) {
    session.require(opencl::newer_call<cl_int(cl_program, cl_uint, std::size_t, const void*)>(
        session, "clSetProgramSpecializationConstant")(made(), id, value.size(), value.data()));
  }
  return made;
}

}  // namespace

cl::Program build_program(opencl::Session& session, const cl::Context& context,
                          const cl::Device& device, const Program& program) {
  cl_device_id id = device();
  if (program.units.empty()) {
    cl::Program made = unbuilt(session, context, device, program);
    session.announce("clBuildProgram");
    session.require_built(clBuildProgram(made(), 1, &id, program.options.c_str(), nullptr, nullptr),
                          made, device);
    return made;
  }
  std::vector<cl::Program> units;
  std::vector<cl_program> handles;
  for (const Program& unit : program.units) {
    handles.push_back(units.emplace_back(unbuilt(session, context, device, unit))());
    if (unit.binary) continue;
    session.announce("clCompileProgram");
    session.require_built(clCompileProgram(handles.back(), 1, &id, unit.options.c_str(), 0, nullptr,
                                           nullptr, nullptr, nullptr),
                          units.back(), device);
  }
  cl_int code = CL_SUCCESS;
  session.announce("clLinkProgram");
  cl::Program linked(clLinkProgram(context(), 1, &id, program.options.c_str(),
                                   static_cast<cl_uint>(handles.size()), handles.data(), nullptr,
                                   nullptr, &code));
  session.require_built(code, linked, device);
  return linked;
}

}  // namespace clbench::worker
