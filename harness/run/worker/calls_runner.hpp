#pragma once

#include "harness/run/worker/parent.hpp"
#include "workloads/probes/api/timed_calls.hpp"

namespace clbench::worker {

/// Times the calls in the turns that the parent gives, and checks them before and after. If the job
/// is not timed, it makes and checks them once.
void run_calls(Parent& parent, opencl::Session& session, const workloads::TimedCalls& calls,
               Sampling sampling, bool timed);

/// For what a process can do only once: makes `sample` in the first turn, while the other workers
/// are stopped. It returns its time in ns.
void take_only_turn(Parent& parent, const std::function<double()>& sample);

}  // namespace clbench::worker
