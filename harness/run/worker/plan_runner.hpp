#pragma once

#include <cstdint>
#include <optional>

#include "harness/run/worker/executor.hpp"
#include "harness/run/worker/parent.hpp"
#include "workloads/judge.hpp"

namespace clbench::worker {

/// Takes one plan from its job to its last turn. It keeps its OpenCL objects when `run` throws, so
/// that the failure can be reported before anything is released.
class PlanRunner {
 public:
  /// Computes the host's reference. That comes before the driver is loaded, so that a fault in it
  /// is plainly ours.
  PlanRunner(Parent& parent, opencl::Session& session, protocol::RunJob job);

  /// Throws CaseEnded for every end but a pass.
  void run(const cl::Context& context, const cl::Device& device, BuiltPrograms& built);

 private:
  void adopt(const PackedPlan& plan);
  void load_reference();
  /// Builds, launches and checks.
  protocol::Checked run_once();
  void build_within_limits();
  void check(const Outputs& outputs);
  void take_turns(protocol::Checked checked, std::uint64_t first_outputs);

  Parent& parent_;
  opencl::Session& session_;
  protocol::RunJob job_;
  Plan plan_;
  std::optional<workloads::Judge> judge_;
  workloads::Reference reference_;
  std::optional<Executor> executor_;
};

}  // namespace clbench::worker
