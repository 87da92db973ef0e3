#pragma once

#include <optional>

#include "harness/run/player/shared_programs.hpp"
#include "harness/run/worker/plan_runner.hpp"
#include "workloads/probes/api/timed_calls.hpp"

namespace clbench::worker {

/// Runs a worker's jobs, all on one device. It keeps its OpenCL objects when a job throws.
class JobServer {
 public:
  JobServer(Parent& parent, opencl::Session& session) : parent_(parent), session_(session) {}

  /// Runs `job` and, in a batch, those that follow it. Throws CaseEnded at the first that does not
  /// pass.
  void serve(protocol::RunJob job);

 private:
  void run_plan(protocol::RunJob job);
  void run_trace(const protocol::RunJob& job);
  void run_probe(const protocol::RunJob& job);
  void open_device(int index, bool with_context);

  Parent& parent_;
  opencl::Session& session_;
  cl::Device device_;
  /// Drivers keep their compiler loaded while a context lives, so a batch has one throughout.
  cl::Context context_;
  BuiltPrograms programs_;  ///< that the jobs of a batch share
  std::optional<PlanRunner> runner_;
  workloads::TimedCalls calls_;
  player::SharedPrograms shared_programs_;
  bool has_played_ = false;
};

}  // namespace clbench::worker
