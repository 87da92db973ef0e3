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
#include "harness/run/matrix/stopping.hpp"
#include "harness/run/matrix/timed_row.hpp"
#include "harness/run/matrix/untimed.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace clbench::matrix {

namespace {

/// Until it has been refereed, a case is taken to cost one first round on each lane.
double guessed_effort(std::span<const ScheduledCase* const> rows) {
  double effort = 0;
  for (const ScheduledCase* row : rows) effort += static_cast<double>(row->lanes.size());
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
  std::vector<const ScheduledCase*> refereed;
  std::size_t cells = 0;
  std::size_t comparisons = 0;
  // Every file is read before anything runs.
  for (const ScheduledCase& row : schedule.rows) {
    cells += row.lanes.size();
    if (row.test->open_with) {
      refereed.push_back(&row);
      comparisons += row.lanes.size() - 1;
      continue;
    }
    progress_.working_on("opening " + row.test->id);
    add_cells(row, std::make_shared<const OpenCase>(*row.test, context_.supervisor.scratch()),
              planned);
  }
  for (const TimedRow& row : planned.timed) comparisons += row.comparisons();
  progress_.expect(cells, planned.effort() + guessed_effort(refereed));
  run_cells(std::move(planned), comparisons);

  std::set<DeviceKey> selected;
  for (const Lane& lane : schedule.lanes) selected.insert(key_of(*lane.target));
  jobs::WorkerPool pool(context_, std::move(pool_drivers), selected, options_.limits,
                        options_.referee_timeout);
  referee_and_run(refereed, pool, comparisons);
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

void Scheduler::run_cells(PlannedCells planned, std::size_t comparisons) {
  deliver(std::exchange(planned.decided, {}));
  if (!planned.untimed.empty()) turns_.share();
  run_untimed(*this, std::move(planned.untimed));
  run_timed(std::move(planned.timed), comparisons);
}

/// Cases are refereed and run in groups. The first rows are stored at once, later groups are large
/// enough to share processes and rotate, and an interruption loses little of the referee's work.
void Scheduler::referee_and_run(std::span<const ScheduledCase* const> rows, DevicePool& pool,
                                std::size_t comparisons) {
  constexpr Seconds longest_group(10);
  for (std::size_t next = 0; next < rows.size();) {
    const std::size_t first = next;
    PlannedCells planned;
    turns_.share();
    for (const Stopwatch clock;
         next < std::min(rows.size(), 2 * first + 1) && clock.elapsed() < longest_group; ++next) {
      const ScheduledCase& row = *rows[next];
      progress_.show_state(
          fmt::format("refereeing {} ({} of {})", row.test->id, next + 1, rows.size()));
      add_cells(row,
                std::make_shared<const OpenCase>(*row.test, context_.supervisor.scratch(), &pool),
                planned);
    }
    progress_.expect_more(planned.effort() - guessed_effort(rows.subspan(first, next - first)));
    run_cells(std::move(planned), comparisons);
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
