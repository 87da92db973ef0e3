#include "harness/run/worker/programs.hpp"

#include "opencl/newer_calls.hpp"

namespace clbench::worker {
namespace {

cl::Program unbuilt(opencl::Session& session, const cl::Context& context, const Program& program) {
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
    cl::Program made = unbuilt(session, context, program);
    session.announce("clBuildProgram");
    session.require_built(clBuildProgram(made(), 1, &id, program.options.c_str(), nullptr, nullptr),
                          made, device);
    return made;
  }
  std::vector<cl::Program> units;
  std::vector<cl_program> handles;
  for (const Program& unit : program.units) {
    handles.push_back(units.emplace_back(unbuilt(session, context, unit))());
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
