// Both bounds hold however busy the machine is: a kernel cannot beat the processor's clock, nor
// outlast the wait for it.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <thread>

#include "opencl/event_clock.hpp"
#include "support/stopwatch.hpp"
#include "workloads/probes/api/fixture.hpp"
#include "workloads/probes/api/probes.hpp"

namespace clbench::workloads::probes {
namespace {

/// Each step needs the one before, so no device can run them side by side.
constexpr const char* chain_source = R"(
kernel void chain(global uint* out) {
  uint x = get_global_id(0) + 1;
  for (uint step = 0; step < STEPS; ++step) x = (x ^ (x >> 15)) * 2654435761u;
  if (get_global_id(0) == 0 || x == 0) *out = x;
})";

constexpr cl_uint chain_steps = 50'000;
/// A step is three operations, and no processor runs at 30 GHz.
constexpr double least_chain_ns = chain_steps * 0.1;

cl_uint chain_result() {
  cl_uint x = 1;
  for (cl_uint step = 0; step < chain_steps; ++step) x = (x ^ (x >> 15)) * 2654435761U;
  return x;
}

std::array<cl_ulong, 4> event_times(opencl::Session& session, const cl::Event& event) {
  std::array<cl_ulong, 4> times{};
  for (cl_uint stage = 0; stage < times.size(); ++stage) {
    session.call("clGetEventProfilingInfo", [&] {
      return event.getProfilingInfo(CL_PROFILING_COMMAND_QUEUED + stage, &times.at(stage));
    });
  }
  return times;
}

}  // namespace

std::string profiling_clock(const ProbeContext& probe) {
  opencl::Session& session = probe.session;
  const Fixture fixture(probe);
  const cl::CommandQueue queue = fixture.queue(probe.device, CL_QUEUE_PROFILING_ENABLE);
  const cl::Program program = fixture.build(chain_source, fmt::format("-DSTEPS={}", chain_steps));
  const cl::Buffer out = fixture.buffer(1);
  const cl::Kernel kernel = fixture.kernel(program, "chain", out);
  const cl::NDRange items(probe.facts.simulator ? 1 : 256);
  const auto resolution = static_cast<double>(query<std::size_t>(
      session, "clGetDeviceInfo", probe.device, CL_DEVICE_PROFILING_TIMER_RESOLUTION));
  opencl::EventClock clock;
  const Stopwatch alive;
  const auto run = [&] {
    const double before_ns = alive.elapsed_ns();
    cl::Event event = fixture.run(queue, kernel, items, {1});
    clock.note(event_times(session, event)[2], before_ns, alive.elapsed_ns());
    return event;
  };
  run();
  std::this_thread::sleep_for(std::chrono::milliseconds(20));

  const auto before = std::chrono::steady_clock::now();
  const cl::Event event = run();
  const std::chrono::duration<double, std::nano> host = std::chrono::steady_clock::now() - before;
  if (fixture.read(queue, out, 1).front() != chain_result()) {
    throw session.ending(Status::wrong, "the kernel to be timed gave a wrong result");
  }
  const auto times = event_times(session, event);
  const auto reported = static_cast<double>(static_cast<cl_long>(times[3] - times[2]));
  if (reported + resolution < least_chain_ns || reported - resolution > 2 * host.count()) {
    throw session.ending(
        Status::wrong, fmt::format("the clock is fake: a kernel that took {:.2f} ms by the host's "
                                   "took {:.0f} ns by its event; time with the host's clock",
                                   host.count() / 1e6, reported));
  }
  if (!clock.counts_nanoseconds())
    return "event times count something longer than nanoseconds; time with the host's clock";
  if (!std::ranges::is_sorted(times)) {
    return "an event's queued, submitted and start times are out of order; use only its start and "
           "its end";
  }
  if (resolution > 0) return {};
  return "CL_DEVICE_PROFILING_TIMER_RESOLUTION is 0; do not divide by it";
}

}  // namespace clbench::workloads::probes
