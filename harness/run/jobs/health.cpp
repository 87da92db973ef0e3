#include "harness/run/jobs/health.hpp"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <variant>

#include "harness/run/jobs/run.hpp"

namespace clbench::jobs {
namespace {

Recipe trivial_plan(const DeviceFacts&) {
  return Plan{.programs = {{"kernel void alive(global int* out) { *out = 1; }"}},
              .buffers = {{.name = "out", .bytes = sizeof(std::int32_t)}},
              .steps = {Launch{.kernel = "alive", .arguments = {BufferId{}}, .global = {1}}},
              .timed = false};
}

}  // namespace

bool may_kill_device(const Failure& failure) {
  return failure.status == Status::crash || failure.status == Status::timeout ||
         (failure.status == Status::api_error && failure.activity.phase == Phase::start);
}

bool device_answers(RunContext& context, const Task& task) {
  auto planned = job_for(trivial_plan, task.device->facts);
  if (std::holds_alternative<Skip>(planned)) return true;
  // Limits that were meant for the cases must not make a sound device look dead.
  const Task trivial{.job = std::make_shared<const Job>(std::get<Job>(std::move(planned))),
                     .driver = task.driver,
                     .device = task.device,
                     .limits = {std::max(task.limits.timeout, Seconds(15)), 0, task.limits.trace}};
  // Twice, since a flaky crash can strike here too.
  for (int tries = 0; tries < 2; ++tries) {
    const Outcome outcome = run_job(context, trivial);
    const Status status = outcome.status();
    // A wrong answer is an answer, and our own error says nothing of the device.
    if (status == Status::pass || status == Status::wrong || status == Status::error) return true;
    const Phase phase = outcome.failure->activity.phase;
    if (phase == Phase::release || phase == Phase::exit) return true;
    if (status == Status::timeout) break;
  }
  return false;
}

}  // namespace clbench::jobs
