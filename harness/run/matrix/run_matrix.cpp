#include "harness/run/matrix/run_matrix.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/run/drivers/discovery.hpp"
#include "harness/run/drivers/host.hpp"
#include "harness/run/matrix/dump.hpp"
#include "harness/run/matrix/resume.hpp"
#include "harness/run/matrix/run_writer.hpp"
#include "harness/run/matrix/scheduler.hpp"
#include "results/store/store.hpp"

namespace clbench::matrix {
namespace {

void require_requests(const std::vector<Request>& requests,
                      const std::vector<drivers::Driver>& drivers) {
  if (!requests.empty()) return;
  if (drivers.empty()) throw InputError(drivers::no_driver_advice);
  const bool usable = std::ranges::any_of(
      drivers, [](const drivers::Driver& driver) { return driver.problem.empty(); });
  throw InputError(
      usable ? "these cases can take a GPU down, so they run on a CPU unless --device names another"
             : "nothing could run: no driver is usable");
}

Properties conditions_since(const Properties& at_start, const RunOptions& options, bool traced) {
  Properties conditions = drivers::host_conditions();
  if (const auto before = at_start.find("throttle_events");
      before != at_start.end() && conditions.contains(before->first)) {
    conditions[before->first] =
        std::to_string(std::stoll(conditions[before->first]) - std::stoll(before->second));
  }
  // By the end, the load is our own.
  if (at_start.contains("load")) conditions["load"] = at_start.at("load");
  conditions["jobs"] = std::to_string(options.jobs);
  conditions["tracing"] = traced ? "on" : "off";
  return conditions;
}

}  // namespace

StoredRun run_matrix(const RunArguments& arguments, const std::vector<Case>& cases,
                     const config::Settings& settings, const std::filesystem::path& database,
                     std::ostream& log, bool log_is_terminal) {
  const Properties conditions = drivers::host_conditions();

  const std::vector<Case> chosen = selected_cases(cases, arguments.selection);
  Run run = new_run(arguments.label, arguments.host, canonical_text(arguments.selection));
  run.shard = arguments.shard;
  const std::optional<Run> earlier = run_to_continue(arguments, run, database);
  const RunFlags flags = earlier ? with_stored(arguments.flags, earlier->options) : arguments.flags;
  const bool smoke =
      earlier ? earlier->selection.starts_with("--suite smoke") : arguments.selection.is_smoke();
  const RunOptions options = options_from(flags, settings.policy.threshold, smoke);
  run.options = stored_options(flags, options);
  if (!arguments.selection.devices.empty())
    run.options["device"] = fmt::to_string(fmt::join(arguments.selection.devices, "\n"));
  std::vector<drivers::Driver> drivers =
      selected_drivers(drivers::find_drivers(settings), arguments.selection);
  if (earlier) {
    // A requeued job may land on another machine, and its results are then that one's.
    const bool same_machine = arguments.host.empty() && earlier->host.cpu == run.host.cpu &&
                              earlier->host.cores == run.host.cores;
    const Host host = same_machine ? earlier->host : run.host;
    (run = *earlier).host = host;
    drivers = drivers_of(run, std::move(drivers));
  }

  supervisor::Supervisor supervisor;
  supervisor.require_executable_scratch();
  Progress progress(log, log_is_terminal);
  drivers = drivers_for_run(supervisor, std::move(drivers), options.limits, run, progress);
  for (const drivers::Driver& driver : drivers) {
    if (!driver.baseline.empty()) run.baselines[driver.build.name] = driver.baseline;
  }
  const bool traced = options.limits.trace && supervisor.takes_stacks();
  if (options.limits.trace && !traced) {
    progress.warn(
        "tracing is forbidden here, so crashes and hangs will have no stacks, and coarser "
        "signatures");
  }

  if (!earlier) {
    require_devices(drivers, arguments.selection);
    run.requests = requests_for(drivers, chosen, arguments.selection);
    run.unmet_requests = unmet_requests_for(drivers, chosen);
    if (run.unmet_requests.empty()) require_requests(run.requests, drivers);
    run.conditions = conditions_since(conditions, options, traced);
  }

  if (!options.dump.empty()) require_dump_writable(options.dump, run);
  RunWriter writer(database, run, progress);
  store::Store& store = writer.store();
  if (earlier && request_revived(run, drivers, cases)) store.replace_requests(run);
  Schedule schedule =
      schedule_for(run, drivers, cases, earlier ? store.results(run.id) : std::vector<Result>{});
  if (arguments.resume) {
    progress.warn(earlier
                      ? fmt::format("resuming run {}: {} cases left", run.id, schedule.rows.size())
                      : "there is no such run to resume, so this one starts anew");
  }

  for (const std::string& id : schedule.lost)
    progress.warn(fmt::format("{} is no longer among the cases, so it stays missing", id));
  try {
    Scheduler(supervisor, options, settings.file, database, progress,
              [&](const std::vector<Result>& results) { writer.add(results); })
        .run(schedule, drivers::find_drivers(settings));
  } catch (const supervisor::Interrupted&) {
    progress.warn(
        "interrupted; the finished cases are stored, and the same command with --resume runs the "
        "rest");
    throw;
  }
  if (!run.finished || !schedule.rows.empty())
    writer.finish(conditions_since(conditions, options, traced));

  StoredRun stored{run.id, !schedule.lost.empty()};
  auto counts = store.status_counts(run.id);
  const std::size_t skipped = counts[Status::skip];
  std::erase_if(counts, [](const auto& count) {
    return count.first == Status::skip || count.first == Status::not_run;
  });
  if (std::ranges::none_of(schedule.lanes,
                           [](const Lane& lane) { return lane.driver != nullptr; })) {
    stored.nothing_ran = "no selected driver is usable";
  } else if (counts.empty() && skipped > 0 && run.shard.count == 1) {
    // A shard may have drawn only such cases. The gate judges the whole.
    stored.nothing_ran = "every case was skipped";
  }
  stored.nothing_checked =
      counts.size() == 1 && counts.contains(Status::unchecked) && run.shard.count == 1;
  return stored;
}

}  // namespace clbench::matrix
