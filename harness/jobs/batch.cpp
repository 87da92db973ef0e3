#include "harness/jobs/batch.hpp"

#include <optional>
#include <utility>

#include "harness/jobs/worker_job.hpp"

namespace clbench::jobs {

Batch::Batch(RunContext& context, const drivers::Driver& driver, const drivers::ChildLimits& limits)
    : folder_(context.supervisor.scratch()),
      process_(context.supervisor, driver, folder_.path(), limits) {}

Outcome Batch::run(const Task& task) {
  WorkerJob job(process_, task, std::exchange(cold_, false), true);
  if (!job.wait_for<protocol::Passed>()) job.wait_for_exit();
  return std::move(job.outcome());
}

std::optional<Failure> Batch::finish() {
  process_.send(protocol::Finish{});
  return process_.finish();
}

}  // namespace clbench::jobs
