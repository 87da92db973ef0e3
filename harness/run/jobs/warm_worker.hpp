#pragma once

#include <memory>

#include "harness/run/jobs/batch.hpp"

namespace clbench::jobs {

/// Takes any number of untimed jobs for one device, and starts a new process when it needs one.
class WarmWorker {
 public:
  explicit WarmWorker(RunContext& context) : context_(context) {}

  Outcome run(const Task& task);

  /// Ends the process. Nothing if it exits cleanly, or there is none.
  std::optional<Failure> finish();

 private:
  RunContext& context_;
  std::unique_ptr<Batch> batch_;
  int jobs_ = 0;  ///< that `batch_` has taken
};

}  // namespace clbench::jobs
