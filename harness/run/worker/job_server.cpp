#include "harness/run/worker/job_server.hpp"

#include <variant>

#include "harness/run/player/player.hpp"
#include "harness/run/worker/calls_runner.hpp"
#include "harness/run/worker/device_query.hpp"
#include "harness/run/worker/timed_trace.hpp"
#include "plans/trace/builder.hpp"
#include "plans/trace/stream.hpp"
#include "workloads/probes/api/api_probes.hpp"

namespace clbench::worker {

void JobServer::serve(protocol::RunJob job) {
  while (true) {
    const bool in_batch = job.in_batch;
    if (trace::is_trace(job.plan)) {
      run_trace(job);
    } else {
      job.probe.name.empty() ? run_plan(std::move(job)) : run_probe(job);
    }
    if (!in_batch) break;
    parent_.send(protocol::Passed{});
    protocol::ToWorker next = parent_.receive();
    if (!std::holds_alternative<protocol::RunJob>(next)) break;
    job = std::get<protocol::RunJob>(std::move(next));
    session_.enter(Phase::prepare);
  }
  // A trace leaves objects and threads behind, on which exit handlers might crash or hang.
  if (has_played_) parent_.end_now();
  session_.enter(Phase::release);
  programs_.clear();
  context_ = cl::Context();
}

void JobServer::run_plan(protocol::RunJob job) {
  const int index = job.device;
  const bool observes = job.observe;
  runner_.emplace(parent_, session_, std::move(job));
  open_device(index, true);
  try {
    runner_->run(context_, device_, programs_);
  } catch (const opencl::CaseEnded& ended) {
    // Most candidates of a shrink do not compile, and a new worker costs far more than a build.
    if (!observes || ended.failure.status != Status::build_error || ended.failure.build_log.empty())
      throw;
    parent_.send(protocol::Observed{.refusal = ended.failure});
  }
  runner_.reset();
}

void JobServer::run_trace(const protocol::RunJob& job) {
  trace::Trace calls = trace::unpacked_trace(job.plan);
  // A context of the worker's own would change what the trace's last release does.
  open_device(job.device, job.in_batch);
  has_played_ = true;
  const auto announce = [&](const Activity& activity) { parent_.send(activity); };
  if (job.trace_timing)
    return parent_.send(time_trace(std::move(calls), *job.trace_timing, device_(), announce));
  const player::Played played =
      player::play(calls, device_(), announce, nullptr, job.in_batch ? &shared_programs_ : nullptr);
  if (played.failure) throw opencl::CaseEnded(*played.failure);
  if (job.observe)
    parent_.send(protocol::Observed{
        .device = stream_of(trace::Trace{.devices = {{trace::Builder::device, played.device}}})});
  parent_.send(protocol::Checked{.finding = played.finding});
}

void JobServer::run_probe(const protocol::RunJob& job) {
  const auto open = [&] {
    open_device(job.device, job.in_batch);
    return workloads::ProbeContext{session_, cl::Platform(device_.getInfo<CL_DEVICE_PLATFORM>()),
                                   device_, job.facts};
  };
  if (!job.probe.sampling)
    return parent_.send(
        protocol::Checked{.finding = workloads::run_api_probe(job.probe.name, open())});
  calls_ = workloads::timed_calls(job.probe, open);
  run_calls(parent_, session_, calls_, *job.probe.sampling, job.timed);
  session_.enter(Phase::release);
  calls_ = {};
}

void JobServer::open_device(int index, bool with_context) {
  session_.enter(Phase::start);
  if (device_() == nullptr) device_ = device_at(session_, index);
  if (!with_context || context_() != nullptr) return;
  context_ = session_.create("clCreateContext", [&](cl_int* error) {
    return cl::Context(device_, nullptr, nullptr, nullptr, error);
  });
}

}  // namespace clbench::worker
