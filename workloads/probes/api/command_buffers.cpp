// cl_khr_command_buffer. Its headers have changed with each provisional version; these calls have
// not.

#include "workloads/probes/api/fixture.hpp"
#include "workloads/probes/api/probes.hpp"
#include "workloads/probes/api/timed_calls.hpp"

namespace clbench::workloads::probes {
namespace {

template <class Signature>
Signature* extension_call(const ProbeContext& probe, const char* name) {
  probe.session.announce(name);
  void* function = clGetExtensionFunctionAddressForPlatform(probe.platform(), name);
  if (function == nullptr)
    throw probe.session.ending(Status::wrong,
                               std::string("the extension is claimed, and lacks ") + name);
  return reinterpret_cast<Signature*>(function);
}

}  // namespace

std::string command_buffers(const ProbeContext& probe) {
  constexpr cl_device_info required_queue_properties = 0x12AA;
  opencl::Session& session = probe.session;
  const Fixture fixture(probe);
  const cl::CommandQueue queue = fixture.queue(
      probe.device,
      query<cl_bitfield>(session, "clGetDeviceInfo", probe.device, required_queue_properties));
  const cl::Program program = fixture.build(
      "kernel void add(global uint* word) { *word += 3; }\n"
      "kernel void scale(global uint* word) { *word *= 5; }");
  const cl::Buffer word = fixture.buffer(1);
  const std::array kernels{fixture.kernel(program, "add", word),
                           fixture.kernel(program, "scale", word)};

  cl_int code = CL_SUCCESS;
  void* commands = extension_call<void*(cl_uint, const cl_command_queue*, const void*, cl_int*)>(
      probe, "clCreateCommandBufferKHR")(1, &queue(), nullptr, &code);
  session.require(code);
  using Sizes = const std::size_t*;
  const std::size_t one = 1;
  std::array<cl_uint, 2> points{};
  for (cl_uint i = 0; i < kernels.size(); ++i) {
    session.require(
        extension_call<cl_int(void*, cl_command_queue, const void*, cl_kernel, cl_uint, Sizes,
                              Sizes, Sizes, cl_uint, const cl_uint*, cl_uint*, void*)>(
            probe, "clCommandNDRangeKernelKHR")(
            commands, nullptr, nullptr, kernels.at(i)(), 1, nullptr, &one, &one, i,
            i == 0 ? nullptr : points.data(), &points.at(i), nullptr));
  }
  session.require(extension_call<cl_int(void*)>(probe, "clFinalizeCommandBufferKHR")(commands));
  require_equal(session, "the word, once the commands were recorded",
                fixture.read(queue, word, 1)[0], 0);
  for (const cl_uint expected : {15, 90}) {
    cl::Event done;
    session.require(extension_call<cl_int(cl_uint, cl_command_queue*, void*, cl_uint,
                                          const cl_event*, cl_event*)>(
        probe, "clEnqueueCommandBufferKHR")(0, nullptr, commands, 0, nullptr, &done()));
    session.finish(queue, done);
    require_equal(session, "the word, after the commands ran", fixture.read(queue, word, 1)[0],
                  expected);
  }
  session.require(extension_call<cl_int(void*)>(probe, "clReleaseCommandBufferKHR")(commands));
  return {};
}

}  // namespace clbench::workloads::probes
