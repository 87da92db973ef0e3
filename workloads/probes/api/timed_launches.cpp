#include "workloads/probes/api/fixture.hpp"
#include "workloads/probes/api/timed_calls.hpp"

namespace clbench::workloads::probes {
namespace {

/// A kernel that adds its argument to a word, so that the word tells what has run.
struct Adder {
  explicit Adder(const ProbeContext& probe)
      : session(probe.session),
        fixture(probe),
        queue(fixture.queue(probe.device)),
        sum(fixture.buffer(1)),
        kernel(fixture.kernel(
            fixture.build("kernel void add(global uint* sum, uint step) { *sum += step; }"), "add",
            sum)) {
    set_step(1);
    launch();
    finish();
  }

  void set_step(cl_uint value) {
    session.call("clSetKernelArg", [&] { return kernel.setArg(1, step = value); });
  }

  void launch() {
    session.call("clEnqueueNDRangeKernel",
                 [&] { return queue.enqueueNDRangeKernel(kernel, cl::NullRange, {1}, {1}); });
    expected += step;
  }

  void finish() { session.finish(queue, {}); }
  void check() {
    require_equal(session, "the launches' sum", fixture.read(queue, sum, 1)[0], expected);
  }

  opencl::Session& session;
  Fixture fixture;
  cl::CommandQueue queue;
  cl::Buffer sum;
  cl::Kernel kernel;
  cl_uint step = 0;
  cl_uint expected = 0;
};

}  // namespace

TimedCalls launches(const ProbeContext& probe, std::size_t count) {
  const auto adder = std::make_shared<Adder>(probe);
  return {[=] {
            for (std::size_t i = 0; i < count; ++i) adder->launch();
            adder->finish();
          },
          [=] { adder->check(); }};
}

TimedCalls argument_settings(const ProbeContext& probe, std::size_t count) {
  const auto adder = std::make_shared<Adder>(probe);
  return {[=] {
            for (std::size_t i = 0; i < count; ++i) adder->set_step(adder->step + 1);
          },
          [=] {
            adder->launch();
            adder->check();
          }};
}

}  // namespace clbench::workloads::probes
