#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "harness/run/jobs/outcome.hpp"
#include "harness/run/jobs/task.hpp"

namespace clbench::jobs {

/// One worker that runs untimed jobs on one device, one after another, so that its driver starts
/// once. Its kernel cache is not kept.
class Batch {
 public:
  /// The kernel cache starts with what has been kept under `cache_keys`.
  explicit Batch(RunContext& context, std::vector<std::string> cache_keys = {})
      : context_(context), cache_keys_(std::move(cache_keys)) {}

  /// The first task starts the worker. After a failure it takes no more, unless its `worker_lives`.
  Outcome run(const Task& task);

  /// Ends a worker whose jobs have all passed. Nothing if it exits cleanly.
  std::optional<Failure> finish();

  /// Known once the worker has ended.
  std::uint64_t peak_memory() const { return process_->peak_memory(); }

 private:
  RunContext& context_;
  std::vector<std::string> cache_keys_;
  std::optional<TemporaryFolder> folder_;
  std::optional<drivers::WorkerProcess> process_;
};

}  // namespace clbench::jobs
