#include "harness/run/matrix/timed_row.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <random>
#include <vector>

#include "harness/run/jobs/run.hpp"
#include "harness/run/jobs/turns.hpp"
#include "harness/run/matrix/timing.hpp"
#include "results/series.hpp"
#include "support/hash.hpp"

namespace clbench::matrix {

double TimedRow::effort_left() const {
  constexpr double later_round = 0.2;  // it builds nothing
  const RunOptions& options = scheduler_.options();
  const int later =
      std::max(0, options.rounds.value_or(options.usual_rounds) - std::max(rounds_, 1));
  return static_cast<double>(cells_.size()) * ((rounds_ == 0 ? 1 : 0) + later_round * later);
}

void TimedRow::time_cells() {
  std::vector<MatrixCell*> cells;
  for (MatrixCell& cell : cells_) {
    if (cell.can_run()) cells.push_back(&cell);
  }
  if (cells.empty()) return;
  std::ranges::shuffle(cells, std::mt19937(std::random_device()()));
  std::vector<jobs::Task> tasks;
  tasks.reserve(cells.size());
  for (const MatrixCell* cell : cells) tasks.push_back(cell->next_task());
  const bool takes_turns = tasks.front().job->takes_turns;
  if (rounds_ == 0 && cells.size() > 1) {
    const bool together =
        takes_turns && jobs::fit_together(tasks, scheduler_.options().limits.memory);
    timed_with_ = {together ? Pairing::turns : Pairing::alternating, unique_key()};
  }
  scheduler_.turns().take();
  const double yardstick = yardstick_ns();
  if (rounds_ == 0 || yardstick < timed_with_.yardstick_ns) timed_with_.yardstick_ns = yardstick;

  const Stopwatch round;
  std::vector<jobs::Outcome> outcomes;
  if (timed_with_.pairing == Pairing::turns) {
    outcomes = jobs::run_together(scheduler_.context(), tasks);
  } else {
    for (const jobs::Task& task : tasks)
      outcomes.push_back(jobs::run_job(scheduler_.context(), task));
  }
  // A job that takes turns builds in its first round, and is timed in a fraction of that.
  if (rounds_++ > 0 || !takes_turns) spent_ += round.elapsed();
  for (std::size_t i = 0; i < cells.size(); ++i)
    scheduler_.record(*cells[i], std::move(outcomes[i]), scheduler_.options().retries);
}

RoundsSoFar TimedRow::so_far() const {
  RoundsSoFar so_far{rounds_, spent_};
  std::map<DeviceKey, std::size_t> places;
  std::set<DeviceKey> devices;
  for (const MatrixCell& cell : cells_) {
    if (!cell.can_run()) continue;
    places[*devices.insert(key_of(*cell.lane().target)).first] = so_far.timings.size();
    so_far.timings.push_back(timing_of(cell.outcomes(), timed_with_));
  }
  for (const MatrixCell& cell : cells_) {
    if (!cell.can_run()) continue;
    const DeviceKey device = key_of(*cell.lane().target);
    if (const auto pinned = baseline_device(devices, cell.lane().driver->baseline, device))
      so_far.baselines[places[device]] = places[*pinned];
  }
  return so_far;
}

bool TimedRow::run_round(std::size_t run_comparisons) {
  Progress& progress = scheduler_.progress();
  progress.working_on(fmt::format("{}, round {}", cells_.front().test().id, rounds_ + 1));
  const double effort = effort_left();
  time_cells();
  const bool goes_on = wants_round(so_far(), scheduler_.options(), run_comparisons);
  progress.advance(effort - (goes_on ? effort_left() : 0));
  if (goes_on) return true;

  const auto was_timed = [](const MatrixCell& cell) {
    return !cell.outcomes().empty() && first_not_passed(cell.outcomes()) == nullptr;
  };
  if (std::ranges::count_if(cells_, was_timed) < 2)
    timed_with_ = {.yardstick_ns = timed_with_.yardstick_ns};
  scheduler_.deliver(cells_, timed_with_);
  return false;
}

void run_timed(std::list<TimedRow> rows, std::size_t comparisons) {
  // That spreads each case's processes over a minute or so, longer than most spells of noise, and
  // bounds what an interruption loses.
  constexpr std::size_t rotation = 24;
  while (!rows.empty()) {
    std::list<TimedRow> window;
    window.splice(window.end(), rows, rows.begin(),
                  std::next(rows.begin(), static_cast<long>(std::min(rotation, rows.size()))));
    while (!window.empty())
      window.remove_if([&](TimedRow& row) { return !row.run_round(comparisons); });
  }
}

}  // namespace clbench::matrix
