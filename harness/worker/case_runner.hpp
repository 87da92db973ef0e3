#pragma once

#include "harness/worker/executor.hpp"
#include "harness/worker/parent.hpp"

namespace clbench {

/// Takes one case from its job to its last turn. It keeps its OpenCL objects when `run` throws,
/// so that the failure can be reported before anything is released.
class CaseRunner {
 public:
  CaseRunner(Parent& parent, Session& session, CaseJob job)
      : parent_(parent), session_(session), job_(std::move(job)) {}

  /// Throws CaseEnded for every end but a pass.
  void run();

 private:
  void run_probe(const ApiProbe& probe);
  void adopt(Recipe recipe);
  void load_reference();
  void build_within_limits();
  void check(const Outputs& outputs);
  void take_turns(Checked checked, std::uint64_t first_outputs);

  Parent& parent_;
  Session& session_;
  CaseJob job_;
  Plan plan_;
  Reference reference_;
  std::optional<Executor> executor_;
};

}  // namespace clbench
