#include "harness/run/matrix/untimed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <iterator>
#include <list>
#include <mutex>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "harness/run/jobs/batch.hpp"
#include "harness/run/jobs/health.hpp"
#include "harness/run/jobs/run.hpp"
#include "harness/run/jobs/worker_pool.hpp"
#include "harness/run/matrix/batch_blame.hpp"
#include "results/names.hpp"

namespace clbench::matrix {
namespace {

/// With this many cases, start-up is a few percent of a batch, and an interruption loses well under
/// a minute.
constexpr std::size_t largest_batch = 64;

/// What one process ran, and how it ended.
struct ProcessRun {
  std::list<MatrixCell> cells;
  std::vector<jobs::Outcome> outcomes;  ///< only the last can be anything but a pass
  bool was_warm = false;                ///< the process had run other work before these cells
};

class UntimedRunner {
 public:
  UntimedRunner(Scheduler& scheduler, std::list<MatrixCell> cells, jobs::WorkerPool* pool)
      : scheduler_(scheduler),
        pool_(pool),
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
      waiting_.clear();  // This leaves the other threads nothing to start.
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
    const DeviceKey device = key_of(*lane.target);
    process.was_warm = pool_ != nullptr && pool_->has(device);
    jobs::Batch batch(scheduler_.context());
    do {
      const jobs::Task task = process.cells.back().next_task();
      process.outcomes.push_back(process.was_warm ? pool_->run_warm(device, task)
                                                  : batch.run(task));
      if (process.outcomes.back().failure) return;
    } while (process.cells.size() < largest_batch && take(process.cells, joins));
    if (process.was_warm) return;
    process.outcomes.back().failure = batch.finish();
    if (process.cells.size() == 1) process.outcomes.front().peak_memory = batch.peak_memory();
  }

  void conclude(ProcessRun process) {
    if (process.outcomes.empty() || !process.outcomes.back().failure)
      return accept_outcomes(process);
    if (jobs_ == 1) return confirm(process);
    // Each further case on a dead device could cost a timeout, so its lane waits for the verdict.
    const MatrixCell& last = process.cells.back();
    const bool suspect = jobs::may_kill_device(*process.outcomes.back().failure) &&
                         !jobs::device_answers(scheduler_.context(), last.next_task());
    const std::lock_guard lock(mutex_);
    if (suspect) held_lanes_.insert(&last.lane());
    doubtful_.push_back(std::move(process));
  }

  void accept_outcomes(ProcessRun& process) {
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
    const bool counts =
        process.cells.empty() && !process.was_warm &&
        (jobs_ == 1 || failure.status == Status::wrong || failure.status == Status::skip);
    const bool was_alive = last.lane().absence.empty();
    if (!counts) scheduler_.check_device(last, failure);
    if (counts || (was_alive && !last.lane().absence.empty())) {
      // What killed a device cannot be tried again, and is all the evidence that there will be.
      scheduler_.record(last, std::move(outcome), scheduler_.options().retries);
    } else {
      repeat_alone(last, failure);
      if (last.can_run() && is_failure(failure.status) &&
          assign_blame(last, std::move(outcome), process)) {
        scheduler_.deliver({&last, 1});
        return accept_outcomes(process);
      }
    }
    scheduler_.deliver({&last, 1});

    // Unless the last case fails by itself, and in its own work, any of the others may be why.
    const bool explained = failure.activity.phase != Phase::exit &&
                           failure.activity.phase != Phase::release && !last.can_run();
    if (explained || !last.lane().absence.empty()) return accept_outcomes(process);
    for (MatrixCell& cell : process.cells) {
      if (cell.can_run()) run_alone(cell, scheduler_.options().retries);
      scheduler_.deliver({&cell, 1});
    }
  }

  void repeat_alone(MatrixCell& cell, const Failure& failure) {
    // One pass does not clear a flaky case. A hang has cost one timeout already.
    const int retries = scheduler_.options().retries;
    for (int attempt = 0; attempt <= retries && cell.can_run(); ++attempt) {
      run_alone(cell, failure.status == Status::timeout ? 0 : retries - attempt);
    }
  }

  /// Handles a failure that `cell` did not repeat alone. It goes to the earlier case that is shown
  /// to cause it, or else to `cell`. Returns false if sharing may explain it, and nobody is blamed.
  bool assign_blame(MatrixCell& cell, jobs::Outcome outcome, ProcessRun& before) {
    const Failure failure = outcome.failure.value();
    BatchFailure kept{.failure = failure, .jobs = jobs_};
    std::vector<const MatrixCell*> cells;
    for (const MatrixCell& earlier : before.cells) {
      kept.after.push_back(earlier.test().id);
      cells.push_back(&earlier);
    }
    cells.push_back(&cell);
    if (failure.status != Status::error) cell.keep(std::move(kept));
    scheduler_.progress().warn(fmt::format(
        "{} on {} passes alone, but not {}: {}", cell.test().id, cell.lane().target->driver.name,
        before.cells.empty() && !before.was_warm ? fmt::format("with --jobs {}", jobs_)
                                                 : "in a batch",
        failure.detail));
    if (!counts_despite_passing_alone(failure, jobs_) &&
        !(is_memory_overrun(failure) && !before.was_warm && need_little_memory(cells)))
      return false;

    scheduler_.progress().working_on(cell.test().id + ", after earlier cases");
    const auto cause = causing_case(before.cells.size(), [&](auto positions) {
      return fails_after(positions, cells, failure.status);
    });
    if (cause) {
      before.outcomes[*cause] = {.failure = as_caused_failure(failure, cell.test().id)};
    } else {
      cell.add(std::move(outcome));
    }
    return true;
  }

  /// Runs the cells in a new process. Returns whether they pass in under half of the memory limit,
  /// so that their sharing a process does not explain an overrun.
  bool need_little_memory(std::span<const MatrixCell* const> cells) {
    jobs::Batch batch(scheduler_.context());
    return std::ranges::all_of(cells,
                               [&](const MatrixCell* cell) {
                                 return !batch.run(task_without_dump(*cell)).failure;
                               }) &&
           !batch.finish() && 2 * batch.peak_memory() < scheduler_.options().limits.memory;
  }

  static jobs::Task task_without_dump(const MatrixCell& cell) {
    jobs::Task task = cell.next_task();
    task.dump_folder.clear();
    return task;
  }

  /// Runs the cells at these positions in a new process. Returns whether the last of all `cells`
  /// then ends with this status there.
  bool fails_after(std::span<const std::size_t> positions, std::span<const MatrixCell* const> cells,
                   Status status) {
    const MatrixCell& last = *cells.back();
    if (!last.can_run()) return false;
    jobs::Batch batch(scheduler_.context());
    const auto run_next = [&](const MatrixCell& cell) {
      const jobs::Outcome outcome = batch.run(task_without_dump(cell));
      if (outcome.failure) scheduler_.check_device(cell, *outcome.failure);
      return outcome.status();
    };
    const auto passes = [&](std::size_t at) { return run_next(*cells[at]) == Status::pass; };
    return std::ranges::all_of(positions, passes) && run_next(last) == status;
  }

  void run_alone(MatrixCell& cell, int retries) {
    scheduler_.progress().working_on(cell.test().id + ", alone");
    scheduler_.record(cell, jobs::run_job(scheduler_.context(), cell.next_task()), retries);
  }

  Scheduler& scheduler_;
  jobs::WorkerPool* pool_;
  const int jobs_;
  std::mutex mutex_;
  std::list<MatrixCell> waiting_;
  std::vector<ProcessRun> doubtful_;
  std::set<const Lane*> held_lanes_;
};

}  // namespace

void run_untimed(Scheduler& scheduler, std::list<MatrixCell> cells, jobs::WorkerPool* pool) {
  UntimedRunner(scheduler, std::move(cells), pool).run();
}

}  // namespace clbench::matrix
