#include "harness/run/matrix/scheduler.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <list>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "harness/run/jobs/health.hpp"
#include "harness/run/jobs/run.hpp"
#include "harness/run/jobs/worker_pool.hpp"
#include "harness/run/matrix/refereed_rows.hpp"
#include "harness/run/matrix/side_by_side.hpp"
#include "harness/run/matrix/stopping.hpp"
#include "harness/run/matrix/timed_row.hpp"
#include "harness/run/matrix/untimed.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace clbench::matrix {

namespace {

/// Until it has been refereed, a case is taken to cost one first round on each lane.
double guessed_effort(std::span<const ScheduledCase> rows) {
  double effort = 0;
  for (const ScheduledCase& row : rows) effort += static_cast<double>(row.lanes.size());
  return effort;
}

}  // namespace

Scheduler::Scheduler(supervisor::Supervisor& supervisor, const RunOptions& options,
                     std::filesystem::path settings_file, const std::filesystem::path& database,
                     Progress& progress, ResultSink sink)
    : context_{supervisor, [&progress](const std::string& message) { progress.warn(message); }},
      turns_(context_, database),
      options_(options),
      settings_file_(std::move(settings_file)),
      progress_(progress),
      sink_(std::move(sink)) {}

/// Cells that are ready to run, by how they run.
struct Scheduler::PlannedCells {
  std::vector<MatrixCell> decided;  ///< these need no process
  std::list<MatrixCell> untimed;
  std::list<TimedRow> timed;

  double effort() const {
    double sum = untimed_effort * static_cast<double>(untimed.size());
    for (const TimedRow& row : timed) sum += row.effort_left();
    return sum;
  }
};

void Scheduler::run(Schedule& schedule, std::vector<drivers::Driver> pool_drivers) {
  PlannedCells planned;
  std::vector<ScheduledCase> refereed;
  std::size_t cells = 0;
  std::size_t comparisons = 0;
  // Every file is read before anything runs.
  for (const ScheduledCase& row : schedule.rows) {
    cells += row.lanes.size();
    if (row.test->open_with) {
      refereed.push_back(row);
      comparisons += row.lanes.size() - 1;
      continue;
    }
    progress_.working_on("opening " + row.test->id);
    add_cells(row, std::make_shared<const OpenCase>(*row.test, context_.supervisor.scratch()),
              planned);
  }
  for (const TimedRow& row : planned.timed) comparisons += row.comparisons();
  progress_.expect(cells, planned.effort() + guessed_effort(refereed));

  std::set<DeviceKey> selected;
  for (const Lane& lane : schedule.lanes) selected.insert(key_of(*lane.target));
  jobs::WorkerPool pool(context_, std::move(pool_drivers), selected, options_.limits,
                        options_.referee_timeout);
  // The replay of a program's calls comes first, and compiles what its launches will need.
  for (const MatrixCell& cell : planned.untimed) {
    const DeviceKey device = key_of(*cell.lane().target);
    if (!refereed.empty() && cell.job().replays_calls && pool.has(device))
      pool.start_from_cache(device, cell.next_task().cache_key());
  }
  run_cells(std::move(planned), comparisons, nullptr);
  referee_and_run(refereed, pool, true, comparisons);

  // The store keeps a failure in place of the pass that it has for the same case.
  const std::vector<ScheduledCase> doubtful = unconfirmed_rows(refereed, pool, progress_);
  progress_.expect_more(guessed_effort(doubtful),
                        static_cast<std::size_t>(guessed_effort(doubtful)));
  referee_and_run(doubtful, pool, false, comparisons);
}

void Scheduler::add_cells(const ScheduledCase& row, const std::shared_ptr<const OpenCase>& test,
                          PlannedCells& planned) {
  std::vector<MatrixCell> together;
  for (Lane* lane : row.lanes) {
    MatrixCell cell(test, *lane, options_);
    if (!cell.can_run()) {
      planned.decided.push_back(std::move(cell));
    } else if (cell.job().timed) {
      together.push_back(std::move(cell));
    } else {
      planned.untimed.push_back(std::move(cell));
    }
  }
  if (!together.empty()) planned.timed.emplace_back(*this, std::move(together));
}

void Scheduler::run_cells(PlannedCells planned, std::size_t comparisons, jobs::WorkerPool* pool) {
  deliver(std::exchange(planned.decided, {}));
  if (!planned.untimed.empty()) turns_.share();
  run_calls_side_by_side(*this, planned.untimed);
  run_untimed(*this, std::move(planned.untimed), pool);
  run_timed(std::move(planned.timed), comparisons);
}

/// Cases are refereed and run in groups. The first rows are stored at once, later groups are large
/// enough to rotate, and an interruption loses little of the referee's work. With `shares_workers`,
/// untimed cells run in the pool's workers, which have built their programs.
void Scheduler::referee_and_run(std::span<const ScheduledCase> rows, jobs::WorkerPool& pool,
                                bool shares_workers, std::size_t comparisons) {
  for (std::size_t first = 0; first < rows.size();) {
    turns_.share();
    const auto opened = referee_group(rows, first, pool, context_.supervisor.scratch(), progress_);
    PlannedCells planned;
    for (std::size_t i = 0; i < opened.size(); ++i) add_cells(rows[first + i], opened[i], planned);
    progress_.expect_more(planned.effort() - guessed_effort(rows.subspan(first, opened.size())));
    run_cells(std::move(planned), comparisons, shares_workers ? &pool : nullptr);
    first += opened.size();
  }
}

void Scheduler::record(MatrixCell& cell, jobs::Outcome outcome, int retries) {
  while (true) {
    if (outcome.failure) check_device(cell, *outcome.failure);
    if (outcome.failure && cell.can_run()) {
      if (auto mistake = jobs::audit(context_, cell.next_task(), *outcome.failure))
        outcome.failure = std::move(mistake);
    }
    cell.add(std::move(outcome));
    if (!cell.lane().absence.empty() || retries_left(cell.outcomes(), retries) == 0) return;
    outcome = jobs::run_job(context_, cell.next_task());
  }
}

void Scheduler::check_device(const MatrixCell& cell, const Failure& failure) {
  Lane& lane = cell.lane();
  if (!jobs::may_kill_device(failure) || !lane.absence.empty() ||
      jobs::device_answers(context_, cell.next_task()))
    return;
  lane.absence = "the device stopped answering after an earlier case failed";
  progress_.warn(fmt::format(
      "after {}, '{}' of {} no longer runs a trivial kernel; its remaining cases are not_run",
      cell.test().id, lane.target->device.name, lane.target->driver.name));
}

void Scheduler::deliver(std::span<const MatrixCell> cells, const TimedWith& timed_with) {
  std::vector<Result> results;
  for (const MatrixCell& cell : cells) {
    for (Result& result : cell.results(timed_with)) {
      result.key = unique_key();
      if (!result.failures.empty()) result.command = rerun_command(cell);
      results.push_back(std::move(result));
    }
  }
  if (results.empty()) return;
  const std::lock_guard lock(delivering_);
  sink_(results);
  progress_.finished(cells.size(), results);
}

std::string Scheduler::rerun_command(const MatrixCell& cell) const {
  const Target& target = *cell.lane().target;
  const auto& [subcommand, last_words] = cell.test().command_line;
  std::string command = "bench " + (subcommand.empty() ? "run" : subcommand);
  if (!settings_file_.empty()) command += " --config " + shell_quoted(settings_file_.string());
  command += fmt::format(" --driver {} --device {}", shell_quoted(target.driver.name),
                         target.device.index);
  if (subcommand.empty()) command += " --case " + shell_quoted(glob_escaped(cell.test().id));
  if (const Seconds timeout = options_.limits.timeout; timeout != drivers::ChildLimits().timeout)
    command += fmt::format(" --timeout {:g}", timeout.count());
  return last_words.empty() ? command : command + ' ' + last_words;
}

}  // namespace clbench::matrix
