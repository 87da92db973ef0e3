#include "harness/run/matrix/untimed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <list>
#include <mutex>
#include <set>
#include <utility>
#include <vector>

#include "harness/run/jobs/batch.hpp"
#include "harness/run/jobs/health.hpp"
#include "harness/run/jobs/run.hpp"
#include "results/names.hpp"

namespace clbench::matrix {
namespace {

/// Start-up is then a few percent of a batch, and an interruption loses well under a minute.
constexpr std::size_t largest_batch = 64;

/// What one process ran, and how it ended.
struct ProcessRun {
  std::list<MatrixCell> cells;
  std::vector<jobs::Outcome> outcomes;  ///< only the last can be anything but a pass
};

class UntimedRunner {
 public:
  UntimedRunner(Scheduler& scheduler, std::list<MatrixCell> cells)
      : scheduler_(scheduler),
        jobs_(std::min(scheduler.options().jobs, static_cast<int>(cells.size()))),
        waiting_(std::move(cells)) {}

  void run() {
    while (!waiting_.empty()) {
      std::vector<std::future<void>> others;
      // With no thread to spare, a share of the work is left until it is waited for.
      for (int job = 1; job < jobs_; ++job) others.push_back(std::async([this] { work(); }));
      work();
      for (auto& other : others) other.get();
      for (ProcessRun& doubtful : std::exchange(doubtful_, {})) confirm(doubtful);
      held_lanes_.clear();
    }
  }

 private:
  bool shares_process(const MatrixCell& cell) const {
    return scheduler_.options().batch && cell.job().shares_process && !cell.test().dangerous;
  }

  /// Moves the first waiting cell that is `wanted` to the end of `into`.
  template <class Wanted>
  bool take(std::list<MatrixCell>& into, Wanted wanted) {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find_if(waiting_, [&](const MatrixCell& cell) {
      return !held_lanes_.contains(&cell.lane()) && wanted(cell);
    });
    if (found == waiting_.end()) return false;
    scheduler_.progress().working_on(found->test().id);
    scheduler_.progress().advance(untimed_effort);
    into.splice(into.end(), waiting_, found);
    return true;
  }

  void work() {
    try {
      for (ProcessRun next; take(next.cells, [](const MatrixCell&) { return true; }); next = {}) {
        if (next.cells.front().can_run()) run_process(next);
        conclude(std::move(next));
      }
    } catch (...) {
      const std::lock_guard lock(mutex_);
      waiting_.clear();  // leave the other threads nothing to start
      throw;
    }
  }

  void run_process(ProcessRun& process) {
    const MatrixCell& first = process.cells.front();
    if (shares_process(first)) {
      run_batch(process);
    } else {
      process.outcomes.push_back(jobs::run_job(scheduler_.context(), first.next_task()));
    }
    // Beside other jobs, a time would mean nothing.
    if (jobs_ > 1) process.outcomes.front().build_ns.reset();
  }

  void run_batch(ProcessRun& process) {
    const Lane& lane = process.cells.front().lane();
    const auto joins = [&](const MatrixCell& cell) {
      return &cell.lane() == &lane && shares_process(cell);
    };
    jobs::Batch batch(scheduler_.context());
    do {
      process.outcomes.push_back(batch.run(process.cells.back().next_task()));
      if (process.outcomes.back().failure) return;
    } while (process.cells.size() < largest_batch && take(process.cells, joins));
    process.outcomes.back().failure = batch.finish();
    if (process.cells.size() == 1) process.outcomes.front().peak_memory = batch.peak_memory();
  }

  void conclude(ProcessRun process) {
    if (process.outcomes.empty() || !process.outcomes.back().failure) return accept_passes(process);
    if (jobs_ == 1) return confirm(process);
    // Each further case on a dead device could cost a timeout, so its lane waits for the verdict.
    const MatrixCell& last = process.cells.back();
    const bool suspect = jobs::may_kill_device(*process.outcomes.back().failure) &&
                         !jobs::device_answers(scheduler_.context(), last.next_task());
    const std::lock_guard lock(mutex_);
    if (suspect) held_lanes_.insert(&last.lane());
    doubtful_.push_back(std::move(process));
  }

  void accept_passes(ProcessRun& process) {
    std::vector<MatrixCell> cells(std::make_move_iterator(process.cells.begin()),
                                  std::make_move_iterator(process.cells.end()));
    for (std::size_t i = 0; i < process.outcomes.size(); ++i)
      cells[i].add(std::move(process.outcomes[i]));
    scheduler_.deliver(cells);
  }

  /// Decides on a process whose last cell did not pass. Nothing else may run meanwhile.
  void confirm(ProcessRun& process) {
    MatrixCell last = std::move(process.cells.back());
    jobs::Outcome outcome = std::move(process.outcomes.back());
    process.cells.pop_back();
    process.outcomes.pop_back();
    const Failure failure = outcome.failure.value();
    // A busy host can starve a process, but cannot make it compute a wrong value.
    const bool counts = process.cells.empty() && (jobs_ == 1 || failure.status == Status::wrong ||
                                                  failure.status == Status::skip);
    const bool was_alive = last.lane().absence.empty();
    if (!counts) scheduler_.check_device(last, failure);
    if (counts || (was_alive && !last.lane().absence.empty())) {
      // What killed a device cannot be tried again, and is all the evidence that there will be.
      scheduler_.record(last, std::move(outcome), scheduler_.options().retries);
    } else {
      repeat_alone(last, failure, process);
    }
    scheduler_.deliver({&last, 1});

    // Unless the last case fails by itself, and in its own work, any of the others may be why.
    const bool explained = failure.activity.phase != Phase::exit &&
                           failure.activity.phase != Phase::release && !last.can_run();
    if (explained || !last.lane().absence.empty()) return accept_passes(process);
    for (MatrixCell& cell : process.cells) {
      if (cell.can_run()) run_alone(cell, scheduler_.options().retries);
      scheduler_.deliver({&cell, 1});
    }
  }

  void repeat_alone(MatrixCell& cell, const Failure& failure, const ProcessRun& before) {
    if (is_failure(failure.status) && failure.status != Status::error) {
      BatchFailure kept{.failure = failure, .jobs = jobs_};
      for (const MatrixCell& earlier : before.cells) kept.after.push_back(earlier.test().id);
      cell.keep(std::move(kept));
    }
    // One pass does not clear a flaky case. A hang has cost one timeout already.
    const int retries = scheduler_.options().retries;
    for (int attempt = 0; attempt <= retries && cell.can_run(); ++attempt) {
      run_alone(cell, failure.status == Status::timeout ? 0 : retries - attempt);
    }
    if (cell.can_run() && is_failure(failure.status)) {
      scheduler_.progress().warn(fmt::format(
          "{} on {} passes alone, but not {}: {}", cell.test().id, cell.lane().target->driver.name,
          before.cells.empty() ? fmt::format("with --jobs {}", jobs_) : "in a batch",
          failure.detail));
    }
  }

  void run_alone(MatrixCell& cell, int retries) {
    scheduler_.progress().working_on(cell.test().id + ", alone");
    scheduler_.record(cell, jobs::run_job(scheduler_.context(), cell.next_task()), retries);
  }

  Scheduler& scheduler_;
  const int jobs_;
  std::mutex mutex_;
  std::list<MatrixCell> waiting_;
  std::vector<ProcessRun> doubtful_;
  std::set<const Lane*> held_lanes_;
};

}  // namespace

void run_untimed(Scheduler& scheduler, std::list<MatrixCell> cells) {
  UntimedRunner(scheduler, std::move(cells)).run();
}

}  // namespace clbench::matrix
