#include "harness/run/jobs/job.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <variant>

#include "plans/device_limits.hpp"
#include "plans/trace/stream.hpp"
#include "support/hash.hpp"
#include "support/overloaded.hpp"

namespace clbench::jobs {
namespace {

constexpr std::uint64_t driver_bytes = 256 << 20;

Job job_of(Plan plan, const DeviceFacts& device) {
  Job job{.fingerprint = fingerprint_of(plan),
          .timed = plan.timed && !plan.steps.empty() && !device.simulator,
          .work = plan.work,
          .steps = plan.steps.size(),
          .device_bytes = device_bytes(plan),
          .cache_key = "plan",
          .max_work_group_size = device.max_work_group_size};
  job.takes_turns = job.timed;
  // A simulator's log is for a whole process.
  job.shares_process = !job.timed && !device.simulator;
  // Staging or outputs, the reference, and on a CPU the buffers themselves.
  job.host_bytes = driver_bytes + job.device_bytes * (device.type == "cpu" ? 3 : 2);
  for (const Program& program : plan.programs)
    job.cache_key += '\n' + fingerprint_of({.programs = {program}});
  for (const Step& step : plan.steps) {
    if (const auto* call = std::get_if<LibraryCall>(&step)) job.cache_key += '\n' + call->function;
  }
  job.sampling = plan.sampling;
  if (plan.sampling != Sampling::repeated) job.clock = Clock::host;
  if (plan.sampling == Sampling::once_cold) job.cache_key.clear();
  job.payload = std::move(plan);
  return job;
}

Job job_of(ApiProbe probe, const DeviceFacts& device) {
  Job job{.payload = probe, .shares_process = !device.simulator, .host_bytes = driver_bytes};
  if (!probe.sampling) return job;
  // What such a probe does for its name and size never changes.
  job.fingerprint = hash_text(fmt::format("{} {}", probe.name, probe.work.items));
  job.timed = job.takes_turns = !device.simulator;
  job.shares_process = false;
  job.clock = Clock::host;
  job.work = probe.work;
  job.device_bytes = 2 * static_cast<std::uint64_t>(probe.work.bytes);
  job.host_bytes += 2 * job.device_bytes;
  job.sampling = *probe.sampling;
  if (job.sampling != Sampling::once_cold) job.cache_key = "probe " + probe.name;
  return job;
}

Job job_of(trace::Trace calls, const DeviceFacts& /*unused*/) {
  Job job{.fingerprint = hash_text(stream_of(calls)), .host_bytes = driver_bytes};
  job.cache_key = "trace " + job.fingerprint;
  job.replays_calls = true;
  job.payload = std::move(calls);
  return job;
}

Job job_of(TimedTraces program, const DeviceFacts& /*unused*/) {
  std::string digests;
  for (const PackedPlan& calls : *program.processes) digests += calls.json;
  Job job{.fingerprint = hash_text(digests), .timed = true, .host_bytes = driver_bytes};
  if (program.has_warm_cache) job.cache_key = "timed traces " + job.fingerprint;
  job.payload = std::move(program);
  return job;
}

Job job_of(Command command, const DeviceFacts& device) {
  std::string identity;
  for (const std::string& argument : command.argv) identity += argument + '\0';
  for (const auto& [name, value] : command.env)
    identity += fmt::format("\n{}={}{}", name, value, '\0');
  Job job{.fingerprint = hash_text(identity),
          .timed = !device.simulator && (command.timed || !command.metrics.empty()),
          .clock = Clock::wall,
          .cache_key = identity + command.cwd.string(),
          .times_only_parts = !command.timed};
  job.payload = std::move(command);
  return job;
}

}  // namespace

std::variant<Job, Skip> job_for(const Planner& planner, const DeviceFacts& device,
                                std::uint64_t memory_limit) {
  using Planned = std::variant<Job, Skip>;
  const auto within_memory = [&](auto work) -> Planned {
    Job job = job_of(std::move(work), device);
    if (memory_limit == 0 || job.host_bytes <= memory_limit) return job;
    return Skip{fmt::format("needs {} MB of the host's memory; {} MB may be used",
                            job.host_bytes >> 20, memory_limit >> 20)};
  };
  return std::visit(Overloaded{[](Skip skip) -> Planned { return skip; }, within_memory},
                    within_limits(planner(device), device));
}

void drop_timing(Job& job) {
  job.shares_process |= job.timed && std::holds_alternative<Plan>(job.payload);
  job.timed = job.takes_turns = false;
}

}  // namespace clbench::jobs
