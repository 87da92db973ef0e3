#include "harness/run/matrix/side_by_side.hpp"

#include <algorithm>
#include <future>
#include <thread>
#include <utility>
#include <vector>

#include "harness/run/jobs/run.hpp"
#include "harness/run/matrix/batch_blame.hpp"
#include "harness/run/matrix/untimed.hpp"
#include "support/stopwatch.hpp"

namespace clbench::matrix {
namespace {

/// Gives a cell the outcome of an attempt that was one of `count` at once.
void record_shared(Scheduler& scheduler, MatrixCell& cell, jobs::Outcome shared, int count) {
  const int retries = scheduler.options().retries;
  if (count == 1 || !shared.failure || !may_come_from_load(*shared.failure))
    return scheduler.record(cell, std::move(shared), retries);
  const Stopwatch clock;
  jobs::Outcome alone = jobs::run_job(scheduler.context(), cell.next_task());
  // The load explains a timeout only if an equal share of the host is too little.
  const bool has_hung = shared.status() == Status::timeout &&
                        (alone.status() == Status::timeout ||
                         2 * count * clock.elapsed() < scheduler.options().limits.timeout);
  if (has_hung) {
    cell.add(std::move(shared));
  } else if (!alone.failure && shared.status() != Status::error) {
    cell.keep({.failure = *shared.failure, .jobs = count});
  }
  scheduler.record(cell, std::move(alone), retries);
}

void run_at_once(Scheduler& scheduler, std::vector<MatrixCell> cells) {
  scheduler.progress().working_on(cells.front().test().id);
  std::vector<std::future<jobs::Outcome>> attempts;
  attempts.reserve(cells.size());
  for (const MatrixCell& cell : cells)
    attempts.push_back(std::async(jobs::run_job, std::ref(scheduler.context()), cell.next_task()));
  for (const auto& attempt : attempts) attempt.wait();
  for (std::size_t i = 0; i < cells.size(); ++i) {
    record_shared(scheduler, cells[i], attempts[i].get(), static_cast<int>(cells.size()));
    scheduler.progress().advance(untimed_effort);
    scheduler.deliver({&cells[i], 1});
  }
}

}  // namespace

void run_calls_side_by_side(Scheduler& scheduler, std::list<MatrixCell>& untimed) {
  if (scheduler.options().jobs > 1 || !scheduler.options().batch) return;
  const auto is_fit = [](const MatrixCell& cell) {
    return cell.can_run() && cell.job().replays_calls && !cell.test().dangerous &&
           cell.lane().device->facts.type == "cpu";
  };
  const std::size_t cores = std::max(1U, std::thread::hardware_concurrency());
  for (auto next = untimed.begin(); next != untimed.end();) {
    std::vector<MatrixCell> cells;
    for (const Case* test = &next->test();
         next != untimed.end() && &next->test() == test && cells.size() < cores;) {
      if (!is_fit(*next)) {
        ++next;
        continue;
      }
      cells.push_back(std::move(*next));
      next = untimed.erase(next);
    }
    if (!cells.empty()) run_at_once(scheduler, std::move(cells));
  }
}

}  // namespace clbench::matrix
