#include "harness/investigate/fuzz/call_tester.hpp"

#include <algorithm>

#include "harness/judge/model/probes.hpp"

namespace clbench::fuzz {

trace::Trace probed(trace::Trace calls, Patience patience) {
  return model::with_probes(std::move(calls), static_cast<std::uint32_t>(patience));
}

CallTester::CallTester(jobs::RunContext& context, const FuzzedDevice& device,
                       const drivers::ChildLimits& limits)
    : device_(device), limits_(limits), alone_(context, device.driver, device.index, limits) {}

std::optional<Failure> CallTester::try_warm(const trace::Trace& calls, bool expects_hang) {
  if (!warm_) {
    // Each failure ends a worker, so the compiled kernels must outlive it.
    cache_.emplace(alone_.context().supervisor.scratch());
    Properties variables;
    for (const char* variable : drivers::cache_variables) variables[variable] = cache_->path();
    warm_.emplace(alone_.with_variables(variables));
  }
  const bool compiles = std::ranges::any_of(calls.calls, [](const trace::Call& call) {
    return call.function == trace::Function::clCreateProgramWithSource;
  });
  drivers::ChildLimits limits = limits_;
  // Unwinding the stacks of a crash takes longer than starting a worker.
  limits.trace = false;
  limits.timeout = std::min(limits_.timeout, Seconds((compiles ? 15 : 3) / (expects_hang ? 3 : 1)));
  warm_->set_limits(limits);
  return warm_->run(calls, jobs::Process::warm).failure;
}

void CallTester::empty_cache() {
  warm_.reset();
  cache_.reset();
}

}  // namespace clbench::fuzz
