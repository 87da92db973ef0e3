#include <fmt/format.h>

#include "workloads/probes/api/fixture.hpp"
#include "workloads/probes/api/probes.hpp"

namespace clbench::workloads::probes {
namespace {

/// Launches that wait for each other, and whose result shows their order.
void require_order_by_events(const ProbeContext& probe, const Fixture& fixture,
                             const cl::CommandQueue& queue) {
  opencl::Session& session = probe.session;
  const cl::Program program = fixture.build(
      "kernel void append(global uint* out, uint digit) { *out = *out * 10 + digit; }");
  const cl::Buffer out = fixture.buffer(1);
  cl::Kernel kernel = fixture.kernel(program, "append", out);
  std::vector<cl::Event> last;
  for (cl_uint digit = 1; digit <= 9; ++digit) {
    cl::Event event;
    session.call("clSetKernelArg", [&] { return kernel.setArg(1, digit); });
    session.call("clEnqueueNDRangeKernel", [&] {
      return queue.enqueueNDRangeKernel(kernel, cl::NullRange, {1}, {1}, &last, &event);
    });
    last = {event};
  }
  const cl_uint got = fixture.read(queue, out, 1, last).front();
  session.finish(queue, last.front());
  if (got != 123456789) {
    throw session.ending(Status::wrong, fmt::format("launches 1 to 9, each waiting for the one "
                                                    "before, ran as {}",
                                                    got));
  }
}

}  // namespace

std::string out_of_order(const ProbeContext& probe) {
  constexpr cl_command_queue_properties wanted = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  const Fixture fixture(probe);
  const auto advertised = query<cl_command_queue_properties>(
      probe.session, "clGetDeviceInfo", probe.device, CL_DEVICE_QUEUE_PROPERTIES);
  if ((advertised & wanted) != 0) {
    require_order_by_events(probe, fixture, fixture.queue(probe.device, wanted));
    return {};
  }
  probe.session.announce("clCreateCommandQueue");
  cl_int code = CL_SUCCESS;
  const cl::CommandQueue queue(fixture.context(), probe.device, wanted, &code);
  if (code != CL_INVALID_QUEUE_PROPERTIES) probe.session.require(code);
  return fmt::format(
      "out-of-order queues are not advertised{}; check CL_DEVICE_QUEUE_PROPERTIES, and use several "
      "in-order queues",
      code == CL_SUCCESS ? ", though asking for one succeeds" : "");
}

}  // namespace clbench::workloads::probes
