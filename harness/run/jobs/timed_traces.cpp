#include "harness/run/jobs/timed_traces.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "plans/trace/builder.hpp"
#include "plans/trace/stream.hpp"
#include "results/names.hpp"
#include "support/hash.hpp"

namespace clbench::jobs {
namespace {

/// Replays one trace in a fresh worker, whose files and kernel cache are in `folder`.
std::variant<protocol::Profiled, Failure> replay_in(RunContext& context, const Task& task,
                                                    const std::filesystem::path& folder,
                                                    const PackedPlan& calls,
                                                    const protocol::TraceTiming& timing) {
  drivers::WorkerProcess worker(context.supervisor, *task.driver, folder, task.limits);
  worker.send(protocol::RunJob{.plan = calls,
                               .device = task.device->identity.index,
                               .facts = task.device->facts,
                               .trace_timing = timing});
  protocol::Profiled profiled;
  while (auto message = worker.receive()) {
    if (auto* answer = std::get_if<protocol::Profiled>(&*message)) profiled = std::move(*answer);
  }
  if (auto failure = worker.finish()) return std::move(*failure);
  return profiled;
}

Failure without_time(const Failure& failure) {
  const bool is_misuse = failure.detail.starts_with(trace::misuse_words);
  if (failure.status == Status::error && !is_misuse) return failure;
  if (failure.status == Status::skip || is_misuse)
    return {.status = Status::skip, .detail = failure.detail};
  return {.status = Status::skip,
          .detail = fmt::format("the replay ends as {}, which `bench replay` judges: {}",
                                name_of(failure.status), failure.detail)};
}

/// Replays each of the program's processes in turn. They share a kernel cache, as they did.
Outcome replay_all(RunContext& context, const Task& task, bool checks_data) {
  const auto& program = std::get<TimedTraces>(task.job->payload);
  const TemporaryFolder folder(context.supervisor.scratch());
  context.caches.lend(task.cache_key(), folder.path());
  Outcome outcome{.job = task.job};
  for (std::size_t process = 0; process < program.processes->size(); ++process) {
    protocol::TraceTiming timing{.is_serial = program.is_serial, .checks_data = checks_data};
    if (task.first && !checks_data && !program.timeline_folder.empty())
      timing.timeline_file = timeline_file(program.timeline_folder, task.driver->build.name,
                                           task.device->identity.index, process);
    const auto replayed =
        replay_in(context, task, folder.path(), program.processes->at(process), timing);
    if (const auto* failure = std::get_if<Failure>(&replayed))
      return {.job = task.job, .failure = without_time(*failure)};
    const auto& profiled = std::get<protocol::Profiled>(replayed);
    outcome.entries.insert(outcome.entries.end(), profiled.entries.begin(), profiled.entries.end());
    if (outcome.finding.empty()) outcome.finding = profiled.finding;
  }
  if (checks_data) context.caches.keep(task.cache_key(), folder.path());
  return outcome;
}

/// Whether the driver keeps its kernels somewhere other than in the folder that its worker is
/// given.
bool has_own_cache(const Task& task) {
  return !task.device->facts.can_start_cold() ||
         std::ranges::any_of(drivers::cache_variables, [&](const char* name) {
           return task.driver->build.environment.contains(name);
         });
}

Outcome timed_round(RunContext& context, const Task& task) {
  Outcome outcome = replay_all(context, task, false);
  if (outcome.failure) return outcome;
  double whole_ns = 0;
  for (const ProfileEntry& entry : outcome.entries) whole_ns += entry.time_ns;
  outcome.samples.push_back({.event_ns = whole_ns, .host_ns = whole_ns});
  return outcome;
}

}  // namespace

Outcome run_timed_traces(RunContext& context, const Task& task) {
  if (!task.first) return timed_round(context, task);
  Job job = *task.job;
  auto& program = std::get<TimedTraces>(job.payload);
  program.is_serial = program.is_serial || (job.timed && !has_true_events(context, task));
  job.clock = program.is_serial ? Clock::host : Clock::event;
  std::vector<std::string> caveats{program.caveat};
  if (!program.has_warm_cache && has_own_cache(task))
    caveats.emplace_back("its kernel cache is not clbench's to empty, and may hide build time");
  // Later attempts are given this job, since the outcome names it.
  Task settled = task;
  settled.job = std::make_shared<const Job>(std::move(job));
  Outcome checked = replay_all(context, settled, true);
  if (checked.failure) return checked;
  caveats.push_back(checked.finding);
  std::erase(caveats, "");
  Outcome outcome =
      settled.job->timed ? timed_round(context, settled) : Outcome{.job = settled.job};
  if (!outcome.failure) outcome.finding = fmt::to_string(fmt::join(caveats, "; "));
  return outcome;
}

bool has_true_events(RunContext& context, const Task& task) {
  constexpr trace::Word bytes = 2 << 20;
  trace::Builder calls;
  const trace::Object owner = calls.context();
  const trace::Object queue = calls.queue(owner);
  const trace::Object buffer = calls.buffer(owner, bytes);
  for (int read = 0; read < 4; ++read) {
    calls.add(trace::Function::clEnqueueReadBuffer, {{"command_queue", queue},
                                                     {"buffer", buffer},
                                                     {"blocking_read", 1},
                                                     {"size", bytes},
                                                     {"ptr", calls.host()}});
  }
  const TemporaryFolder folder(context.supervisor.scratch());
  const auto replayed = replay_in(context, task, folder.path(), packed(calls.trace()), {});
  const auto* profiled = std::get_if<protocol::Profiled>(&replayed);
  return profiled != nullptr && profiled->events_are_true;
}

std::filesystem::path timeline_file(const std::filesystem::path& folder, const std::string& driver,
                                    int device, std::size_t process) {
  return folder / fmt::format("{}-{}-{}", hash_text(driver), device, process);
}

}  // namespace clbench::jobs
