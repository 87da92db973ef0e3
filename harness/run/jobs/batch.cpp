#include "harness/run/jobs/batch.hpp"

#include <optional>
#include <utility>

#include "harness/run/jobs/run.hpp"
#include "harness/run/jobs/worker_job.hpp"

namespace clbench::jobs {

Outcome Batch::run(const Task& task) {
  return unless_host_trouble(task, [&] {
    bool cold = !process_;
    if (cold) {
      const auto& folder = folder_.emplace(context_.supervisor.scratch()).path();
      for (const std::string& key : cache_keys_) cold &= !context_.caches.lend(key, folder);
      process_.emplace(context_.supervisor, *task.driver, folder, task.limits);
    }
    process_->child().set_timeout(task.limits.timeout);
    WorkerJob job(*process_, task, cold, true);
    if (!job.wait_for<protocol::Passed>()) {
      job.wait_for_exit();
    } else {
      Outcome& outcome = job.outcome();
      outcome.failure = process_->simulator_finding();
      outcome.worker_lives = !outcome.failure;
      if (!outcome.failure) outcome.failure = outcome.observed.refusal;
    }
    return std::move(job.outcome());
  });
}

std::optional<Failure> Batch::finish() {
  process_->send(protocol::Finish{});
  return process_->finish();
}

}  // namespace clbench::jobs
