#include "workloads/probes/api/fixture.hpp"
#include "plans/device_limits.hpp"

#include <fmt/format.h>

namespace clbench::workloads::probes {

Fixture::Fixture(const ProbeContext& probe, ContextCallback callback, void* data)
    : Fixture(probe, {probe.device}, callback, data) {}

Fixture::Fixture(const ProbeContext& probe, const std::vector<cl::Device>& devices,
                 ContextCallback callback, void* data)
    : session_(probe.session), device_(probe.device), compiler_(probe.facts.compiler) {
  session_.enter(Phase::start);
  const cl_context_properties properties[] = {
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(probe.platform()), 0};
  context_ = session_.create("clCreateContext", [&](cl_int* error) {
    return cl::Context(devices, properties, callback, data, error);
  });
}

cl::CommandQueue Fixture::queue(const cl::Device& device,
                                cl_command_queue_properties properties) const {
  return session_.create("clCreateCommandQueue", [&](cl_int* error) {
    return cl::CommandQueue(context_, device, properties, error);
  });
}

cl::Buffer Fixture::buffer(std::size_t count) const {
  session_.enter(Phase::transfer);
  std::vector<cl_uint> zeros(count);
  return session_.create("clCreateBuffer", [&](cl_int* error) {
    return cl::Buffer(context_, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, count * sizeof(cl_uint),
                      zeros.data(), error);
  });
}

std::vector<cl_uint> Fixture::read(const cl::CommandQueue& queue, const cl::Buffer& buffer,
                                   std::size_t count, const std::vector<cl::Event>& after) const {
  std::vector<cl_uint> values(count);
  session_.call("clEnqueueReadBuffer", [&] {
    return queue.enqueueReadBuffer(buffer, CL_TRUE, 0, count * sizeof(cl_uint), values.data(),
                                   &after);
  });
  return values;
}

void Fixture::enter_build() const {
  session_.enter(Phase::build);
  if (!compiler_) throw session_.ending(Status::skip, no_compiler);
}

cl::Program Fixture::program(const std::string& source) const {
  enter_build();
  return session_.create("clCreateProgramWithSource", [&](cl_int* error) {
    return cl::Program(context_, source, false, error);
  });
}

cl::Program Fixture::build(const std::string& source, const std::string& options) const {
  enter_build();
  return session_.build(context_, device_, source, options);
}

cl::Kernel Fixture::kernel(const cl::Program& program, const char* name,
                           const cl::Buffer& out) const {
  session_.enter(Phase::launch, name);
  auto made = session_.create("clCreateKernel",
                              [&](cl_int* error) { return cl::Kernel(program, name, error); });
  session_.call("clSetKernelArg", [&] { return made.setArg(0, out); });
  return made;
}

cl::Event Fixture::run(const cl::CommandQueue& queue, const cl::Kernel& kernel,
                       const cl::NDRange& global, const cl::NDRange& local) const {
  cl::Event event;
  session_.call("clEnqueueNDRangeKernel", [&] {
    return queue.enqueueNDRangeKernel(kernel, cl::NullRange, global, local, nullptr, &event);
  });
  session_.finish(queue, event);
  return event;
}

void Fixture::require_answer(const cl::Program& program, const cl::Device& device) const {
  const cl::CommandQueue commands = queue(device);
  const cl::Buffer out = buffer(1);
  run(commands, kernel(program, "answer", out), {1}, {1});
  const cl_uint got = read(commands, out, 1).front();
  if (got != the_answer) {
    throw session_.ending(Status::wrong,
                          fmt::format("the kernel wrote {}, not {}", got, the_answer));
  }
}

void Fixture::release() {
  session_.enter(Phase::release);
  session_.announce("clReleaseContext");
  context_ = cl::Context();
}

}  // namespace clbench::workloads::probes
