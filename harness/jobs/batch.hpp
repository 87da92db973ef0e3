#pragma once

#include <cstdint>
#include <optional>

#include "harness/jobs/outcome.hpp"
#include "harness/jobs/task.hpp"

namespace clbench::jobs {

/// One worker that runs untimed jobs on one device, one after another, so that its driver starts
/// once. Its kernel cache starts empty and is not kept.
class Batch {
 public:
  Batch(RunContext& context, const drivers::Driver& driver, const drivers::ChildLimits& limits);

  /// Any outcome but a pass ends the worker.
  Outcome run(const Task& task);

  /// Ends a worker whose jobs have all passed. Nothing if it exits cleanly.
  std::optional<Failure> finish();

  /// Known once the worker has ended.
  std::uint64_t peak_memory() const { return process_.peak_memory(); }

 private:
  TemporaryFolder folder_;
  drivers::WorkerProcess process_;
  bool cold_ = true;
};

}  // namespace clbench::jobs
