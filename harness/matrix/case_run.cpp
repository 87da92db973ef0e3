#include "harness/matrix/case_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>

#include "harness/matrix/attempt.hpp"
#include "harness/matrix/command_attempt.hpp"
#include "harness/matrix/final_results.hpp"
#include "harness/matrix/round.hpp"
#include "harness/matrix/timing.hpp"
#include "results/stats/stopping.hpp"
#include "workloads/catalogue.hpp"

namespace clbench {
namespace {

constexpr const char* dead_device = "the device stopped answering after an earlier case failed";

void close_cell(MatrixCell& cell, Status status, std::string detail) {
  cell.open = false;
  cell.result.status = status;
  cell.result.detail = std::move(detail);
}

}  // namespace

CaseRun::CaseRun(const Rig& rig, const Case& test, const std::vector<Lane*>& lanes)
    : rig_(rig), test_(test) {
  if (test.workload == "command") {
    command_ = &*std::ranges::find(rig.settings.commands, test.parameters.text("name"),
                                   &CommandSettings::name);
  }
  for (Lane* lane : lanes) {
    cells_.push_back(
        {.lane = lane,
         .facts = lane->facts,
         .result = {.case_id = test.id, .target = lane->target, .status = Status::pass},
         .open = true});
    plan(cells_.back());
  }
}

void CaseRun::plan(MatrixCell& cell) {
  if (cell.lane->driver == nullptr) return close_cell(cell, Status::not_run, cell.lane->absence);
  if (command_ != nullptr) return adopt_command(cell, *command_);
  try {
    const Recipe recipe = recipe_for(test_, cell.facts);
    if (const auto* skip = std::get_if<Skip>(&recipe))
      return close_cell(cell, Status::skip, skip->reason);
    if (const auto* plan = std::get_if<Plan>(&recipe)) adopt_plan(cell, *plan);
  } catch (const InputError& error) {
    cell.open = false;
    cell.result.attempts = 1;
    cell.result.failures.push_back(
        {.status = Status::error, .activity = {Phase::prepare}, .detail = error.what()});
    return;
  }
  if (const auto memory = rig_.options.limits.memory; host_bytes(cell) > memory) {
    close_cell(cell, Status::skip,
               fmt::format("needs {} MB of the host's memory; {} MB may be used",
                           host_bytes(cell) >> 20, memory >> 20));
  }
}

std::size_t CaseRun::timed_lanes() const {
  return std::ranges::count_if(cells_,
                               [](const MatrixCell& cell) { return cell.open && cell.timed; });
}

std::size_t CaseRun::open_lanes() const {
  return std::ranges::count(cells_, true, &MatrixCell::open);
}

std::vector<MatrixCell*> CaseRun::live_cells(bool timed) {
  std::vector<MatrixCell*> live;
  for (MatrixCell& cell : cells_) {
    if (cell.open && cell.lane->dead) {
      cell.open = false;
      if (cell.result.attempts == 0) close_cell(cell, Status::not_run, dead_device);
    }
    if (cell.open && cell.timed == timed) live.push_back(&cell);
  }
  return live;
}

std::optional<Failure> CaseRun::attempt_alone(MatrixCell& cell) {
  if (command_ != nullptr) return attempt_command(rig_, *command_, cell);
  return run_round(rig_, test_, std::array{&cell}, random_).front();
}

void CaseRun::check_device(Lane& lane, const Failure& failure) {
  const bool may_be_dead =
      failure.status == Status::crash || failure.status == Status::timeout ||
      (failure.status == Status::api_error && failure.activity.phase == Phase::start);
  if (!may_be_dead || lane.dead || device_answers(rig_, lane) || lane.dead.exchange(true)) return;
  rig_.progress.warn(fmt::format(
      "after {}, '{}' of {} no longer runs a trivial kernel; its remaining cases are not_run",
      test_.id, lane.target->device.name, lane.target->driver.name));
}

void CaseRun::settle(MatrixCell& cell, Failure failure) {
  cell.open = false;
  if (failure.status == Status::skip) {
    cell.rounds.clear();
    return close_cell(cell, Status::skip, failure.detail);
  }
  // Our own errors do not come and go, and each further hang costs a whole timeout.
  const int retries =
      failure.status == Status::error
          ? 0
          : std::min(rig_.options.retries, failure.status == Status::timeout ? 1 : INT_MAX);
  check_device(*cell.lane, failure);
  cell.result.failures.push_back(std::move(failure));
  for (int retry = 0; retry < retries && !cell.lane->dead; ++retry) {
    auto again = attempt_alone(cell);
    if (!again || again->status == Status::skip) continue;
    check_device(*cell.lane, *again);
    cell.result.failures.push_back(std::move(*again));
  }
}

void CaseRun::run_untimed() {
  for (MatrixCell* cell : live_cells(false)) {
    if (auto failure = attempt_alone(*cell)) settle(*cell, std::move(*failure));
    cell->open = false;
  }
}

void CaseRun::run_timed_round() {
  std::vector<MatrixCell*> cells = live_cells(true);
  if (cells.empty()) return;
  if (rounds_run_ == 0 && cells.size() > 1) {
    const bool together = command_ == nullptr && fit_together(cells, rig_.options.limits.memory);
    pairing_ = together ? Pairing::turns : Pairing::alternating;
  }
  const double yardstick = yardstick_ns();
  if (rounds_run_ == 0 || yardstick < yardstick_ns_) yardstick_ns_ = yardstick;

  const Stopwatch round;
  std::vector<std::optional<Failure>> failures;
  if (pairing_ == Pairing::turns) {
    failures = run_round(rig_, test_, cells, random_);
  } else {
    std::ranges::shuffle(cells, random_);
    for (MatrixCell* cell : cells) failures.push_back(attempt_alone(*cell));
  }
  if (rounds_run_++ > 0 || command_ != nullptr) spent_ += round.elapsed();
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (failures[i]) settle(*cells[i], std::move(*failures[i]));
  }
}

Timing CaseRun::timing_of(const MatrixCell& cell) const {
  Timing timing = timing_from(cell.rounds, cell.steps);
  if (command_ != nullptr) timing.clock = Clock::wall;
  timing.pairing = pairing_;
  timing.work = cell.work;
  timing.yardstick_ns = yardstick_ns_;
  return timing;
}

bool CaseRun::wants_round(std::size_t comparisons) const {
  const RunOptions& options = rig_.options;
  const std::size_t lanes = timed_lanes();
  if (lanes == 0) return false;
  if (rounds_run_ == 0 || options.rounds) return rounds_run_ < options.rounds.value_or(1);

  // Three rounds are the fewest that show a spread, and are worth going over the budget for.
  const Seconds budget = options.budget * std::max(1.0, static_cast<double>(lanes) / 2);
  if (rounds_run_ < 3) return spent_ < 3 * budget;
  if (spent_ + spent_ / (rounds_run_ - 1) > budget) return false;
  if (lanes == 1) return rounds_run_ < options.usual_rounds;
  if (rounds_run_ >= max_paired_rounds) return false;

  std::optional<Timing> baseline;
  for (const MatrixCell& cell : cells_) {
    if (!cell.open) continue;
    if (!baseline) {
      baseline = timing_of(cell);
    } else if (!verdict_is_clear(*baseline, timing_of(cell), options.threshold, comparisons)) {
      return true;
    }
  }
  return false;
}

std::vector<Result> CaseRun::take_results() {
  std::error_code ignored;
  remove(reference_file(rig_, test_), ignored);
  const auto is_timed = [](const MatrixCell& cell) {
    return cell.result.failures.empty() && !cell.rounds.empty();
  };
  if (std::ranges::count_if(cells_, is_timed) < 2) pairing_ = Pairing::alone;

  std::vector<Result> results;
  for (MatrixCell& cell : cells_) {
    if (is_timed(cell)) cell.result.timing = timing_of(cell);
    std::ranges::move(final_results(rig_, test_, std::move(cell)), std::back_inserter(results));
  }
  return results;
}

}  // namespace clbench
