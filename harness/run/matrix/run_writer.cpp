#include "harness/run/matrix/run_writer.hpp"

#include "harness/run/drivers/host.hpp"
#include "harness/run/drivers/listing.hpp"
#include "support/hash.hpp"

#include <fmt/format.h>
#include <algorithm>

namespace clbench::matrix {
namespace {

/// Runs are ordered by their starts, and the one just made must be the newest.
Moment::duration clock_lag(const store::Store& store, Moment started) {
  const std::vector<Run> runs = store.runs();
  // A run that began while this one was listing its drivers is no sign of a wrong clock.
  if (runs.empty() || runs.back().started < drivers::present_moment()) return {};
  return runs.back().started - started + Moment::duration(1);
}

}  // namespace

Run new_run(std::string label, const std::string& host, std::string selection) {
  return {.key = unique_key(),
          .label = std::move(label),
          .started = drivers::present_moment(),
          .host = drivers::this_host(host),
          .clbench_version = CLBENCH_VERSION,
          .selection = std::move(selection)};
}

std::vector<drivers::Driver> drivers_for_run(supervisor::Supervisor& supervisor,
                                             std::vector<drivers::Driver> drivers,
                                             drivers::ChildLimits limits, Run& run,
                                             Progress& progress) {
  // A short --timeout is meant for the cases, and must not make a slow start look like a lost
  // driver.
  limits.timeout = std::max(limits.timeout, Seconds(10));
  drivers = drivers::listed_drivers(supervisor, std::move(drivers), limits);
  for (const drivers::Driver& driver : drivers) {
    if (driver.problem.empty()) continue;
    run.unusable_drivers[driver.build.name] = driver.problem;
    progress.warn(fmt::format("{} is unusable: {}", driver.build.name, driver.problem));
  }
  return drivers;
}

RunWriter::RunWriter(const std::filesystem::path& database, Run& run, Progress& progress)
    : store_(store::Store::open_to_write(database)), run_(run) {
  if (!run.label.empty() && run.label.find_first_not_of("0123456789") == std::string::npos)
    progress.warn("a label of digits alone names this run only while no run has it as its id");
  if (run.id != RunId{}) return;
  clock_lag_ = clock_lag(store_, run.started);
  if (clock_lag_ > Moment::duration{}) {
    progress.warn(
        "the clock is behind the newest run's start, so this run is dated just after that");
    run.options["clock-lag"] =
        std::to_string(std::chrono::ceil<std::chrono::seconds>(clock_lag_).count());
    run.started += clock_lag_;
  }
  run.id = store_.begin_run(run);
}

void RunWriter::add_unrequested(const Result& result) {
  const Target& target = *result.target;
  auto request = std::ranges::find(run_.requests, key_of(target),
                                   [](const Request& one) { return key_of(one); });
  if (request == run_.requests.end())
    request = run_.requests.insert(request, {target.driver.name, target.device});
  request->cases.push_back(result.case_id);
  store_.replace_requests(run_);
  add({result});
}

void RunWriter::finish(const Properties& conditions) {
  store_.finish_run(run_.id, run_.shard,
                    std::max(run_.started, drivers::present_moment() + clock_lag_), conditions);
}

}  // namespace clbench::matrix
