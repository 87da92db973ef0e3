#include "harness/matrix/whole_run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/drivers/discovery.hpp"
#include "harness/drivers/host.hpp"
#include "harness/drivers/listing.hpp"
#include "harness/matrix/runner.hpp"
#include "results/store/store.hpp"
#include "support/hash.hpp"

namespace clbench {
namespace {

Moment present_moment() {
  return std::chrono::time_point_cast<Moment::duration>(std::chrono::system_clock::now());
}

std::optional<Run> run_to_continue(const RunOrder& order, const Run& fresh,
                                   const std::filesystem::path& database) {
  if (!order.resume || !exists(database)) return std::nullopt;
  const Store store = Store::open_to_write(database);
  const Selection& selection = order.selection;
  const bool bare = order.label.empty() && order.shard == Shard{} && selection.suite.empty() &&
                    selection.cases.empty() && selection.drivers.empty() &&
                    selection.devices.empty();
  std::optional<Run> interrupted;
  for (const Run& run : bare ? store.runs() : std::vector<Run>{}) {
    if (!run.finished && run.shard.count == 1) interrupted = run;
  }
  return interrupted ? store.run(interrupted->id) : store.run_to_resume(fresh);
}

std::vector<Driver> drivers_named_in(std::vector<Driver> drivers,
                                     const std::vector<Request>& requests) {
  std::erase_if(drivers, [&](const Driver& driver) {
    return std::ranges::count(requests, driver.build.name, &Request::driver) == 0;
  });
  return drivers;
}

void require_requests(const std::vector<Request>& requests, const std::vector<Driver>& drivers) {
  if (!requests.empty()) return;
  if (drivers.empty()) throw InputError(no_driver_advice);
  const bool usable =
      std::ranges::any_of(drivers, [](const Driver& driver) { return driver.problem.empty(); });
  throw InputError(
      usable ? "these cases can take a GPU down, so they run on a CPU unless --device names another"
             : "nothing could run: no driver is usable");
}

Properties conditions_since(const Properties& at_start, const RunOptions& options, bool traced) {
  Properties conditions = host_conditions();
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

RunOutcome carry_out(const RunOrder& order, const Settings& settings,
                     const std::filesystem::path& database, std::ostream& log,
                     bool log_is_terminal) {
  const RunOptions& options = order.options;
  const Properties conditions = host_conditions();
  const std::vector<Case> cases = all_cases(settings);
  const std::vector<Case> chosen = selected_cases(cases, order.selection);
  Run run{.key = unique_key(),
          .label = order.label,
          .started = present_moment(),
          .host = this_host(order.host),
          .clbench_version = CLBENCH_VERSION,
          .selection = canonical_text(order.selection),
          .shard = order.shard};
  const std::optional<Run> earlier = run_to_continue(order, run, database);
  std::vector<Driver> drivers = selected_drivers(find_drivers(settings), order.selection);
  if (earlier) {
    // A requeued job may land on another machine, and its results are then that one's.
    const bool same_machine = order.host.empty() && earlier->host.cpu == run.host.cpu &&
                              earlier->host.cores == run.host.cores;
    const Host host = same_machine ? earlier->host : run.host;
    (run = *earlier).host = host;
    drivers = drivers_named_in(std::move(drivers), run.requests);
  }

  Supervisor supervisor;
  supervisor.require_executable_scratch();
  Progress progress(log, log_is_terminal);
  // A short --timeout is meant for the cases, and must not make a slow start look like a lost
  // driver.
  ChildLimits listing_limits = options.limits;
  listing_limits.timeout = std::max(listing_limits.timeout, Seconds(10));
  drivers = listed_drivers(supervisor, std::move(drivers), listing_limits);
  for (const Driver& driver : drivers) {
    if (!driver.problem.empty())
      progress.warn(fmt::format("{} is unusable: {}", driver.build.name, driver.problem));
  }
  if (!order.label.empty() && order.label.find_first_not_of("0123456789") == std::string::npos) {
    progress.warn("a label of digits alone names this run only while no run has it as its id");
  }
  if (supervisor.tracing_refused()) {
    progress.warn(
        "tracing is forbidden here, so crashes and hangs will have no stacks, and coarser "
        "signatures");
  }
  const bool traced = options.limits.trace && !supervisor.tracing_refused();
  if (!earlier) {
    run.requests = requests_for(drivers, chosen, order.selection);
    require_requests(run.requests, drivers);
    run.conditions = conditions_since(conditions, options, traced);
  }

  Store store = Store::open_to_write(database);
  if (!earlier) run.id = store.begin_run(run);
  const Schedule schedule =
      schedule_for(run, drivers, cases, earlier ? store.results(run.id) : std::vector<Result>{});
  if (order.resume) {
    progress.warn(earlier
                      ? fmt::format("resuming run {}: {} cases left", run.id, schedule.rows.size())
                      : "there is no such run to resume, so this one starts anew");
  }
  KernelCaches caches(supervisor.scratch());
  try {
    run_schedule({supervisor, settings, options, caches, progress}, schedule,
                 [&](const std::vector<Result>& results) { store.add_results(run.id, results); });
  } catch (const Interrupted&) {
    progress.warn(
        "interrupted; the finished cases are stored, and the same command with --resume runs the "
        "rest");
    throw;
  }
  if (!run.finished || !schedule.rows.empty()) {
    store.finish_run(run.id, run.shard, present_moment(),
                     conditions_since(conditions, options, traced));
  }
  return {run.id, std::ranges::any_of(schedule.lanes,
                                      [](const Lane& lane) { return lane.driver != nullptr; })};
}

}  // namespace clbench
