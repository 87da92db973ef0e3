#include "harness/run/jobs/warm_worker.hpp"

namespace clbench::jobs {
namespace {

/// Drivers leak, and a long life lets one kernel's damage show in another's results.
constexpr int most_jobs_in_a_process = 100;

}  // namespace

Outcome WarmWorker::run(const Task& task) {
  if (!batch_ || jobs_ == most_jobs_in_a_process) {
    batch_ = std::make_unique<Batch>(context_);
    jobs_ = 0;
  }
  ++jobs_;
  Outcome outcome = batch_->run(task);
  if (outcome.failure && !outcome.worker_lives) batch_.reset();
  return outcome;
}

std::optional<Failure> WarmWorker::finish() {
  const std::unique_ptr<Batch> batch = std::move(batch_);
  return batch ? batch->finish() : std::nullopt;
}

}  // namespace clbench::jobs
