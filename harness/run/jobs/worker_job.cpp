#include "harness/run/jobs/worker_job.hpp"

#include <memory>
#include <variant>

#include "harness/run/jobs/trace_failure.hpp"
#include "plans/trace/stream.hpp"

namespace clbench::jobs {

WorkerJob::WorkerJob(drivers::WorkerProcess& worker, Task task, bool cold, bool in_batch)
    : worker_(worker),
      task_(std::move(task)),
      cold_(cold && task_.device->facts.can_start_cold()),
      outcome_{.job = task_.job, .pass_ns = task_.pass_ns} {
  protocol::RunJob message{.device = task_.device->identity.index,
                           .facts = task_.device->facts,
                           .reference_file = task_.reference_file,
                           .dump_folder = task_.dump_folder,
                           .timed = task_.job->timed,
                           .pictures = task_.first,
                           .in_batch = in_batch,
                           .audit = task_.audit,
                           .observe = task_.observe};
  if (const auto* plan = std::get_if<Plan>(&task_.job->payload)) {
    message.plan = packed(*plan);
    message.facts.max_work_group_size = task_.job->max_work_group_size;
  } else if (const auto* calls = std::get_if<trace::Trace>(&task_.job->payload)) {
    message.plan = packed(*calls);
  } else {
    message.probe = std::get<ApiProbe>(task_.job->payload);
  }
  worker_.send(std::move(message));
}

void WorkerJob::take(protocol::FromWorker& message) {
  if (const auto* limit = std::get_if<protocol::GroupLimit>(&message)) {
    worker_.send(planned_for(limit->max_work_group_size));
  } else if (auto* pictures = std::get_if<protocol::Pictures>(&message)) {
    outcome_.pictures = std::move(pictures->pictures);
  } else if (auto* observed = std::get_if<protocol::Observed>(&message)) {
    outcome_.observed = std::move(*observed);
  } else if (const auto* sample = std::get_if<protocol::PassTime>(&message)) {
    outcome_.samples.push_back(*sample);
  } else if (const auto* checked = std::get_if<protocol::Checked>(&message)) {
    outcome_.finding = checked->finding;
    if (outcome_.pass_ns == 0 || checked->pass_ns < outcome_.pass_ns)
      outcome_.pass_ns = checked->pass_ns;
    if (cold_ && checked->build_ns > 0 && !task_.device->facts.simulator)
      outcome_.build_ns = checked->build_ns;
    if (task_.job->timed && checked->build_ns > 0) outcome_.transfer_ns = checked->transfer_ns;
  }
}

protocol::NewPlan WorkerJob::planned_for(std::size_t max_work_group_size) {
  if (task_.planner == nullptr) return {};
  DeviceFacts lower = task_.device->facts;
  lower.max_work_group_size = max_work_group_size;
  auto planned = job_for(*task_.planner, lower);
  Job* job = std::get_if<Job>(&planned);
  if (job == nullptr) return {};
  // The next attempt starts from this plan, and finds its binaries where this one leaves them.
  job->cache_key = task_.job->cache_key;
  if (!task_.job->timed) drop_timing(*job);
  outcome_.job = std::make_shared<const Job>(std::move(*job));
  return {packed(std::get<Plan>(outcome_.job->payload))};
}

void WorkerJob::wait_for_exit() {
  wait_for<protocol::Ended>();
  outcome_.failure = worker_.finish();
  if (outcome_.failure && std::holds_alternative<trace::Trace>(task_.job->payload))
    excuse_kernels(*outcome_.failure, task_.device->facts);
  outcome_.peak_memory = worker_.peak_memory();
}

}  // namespace clbench::jobs
