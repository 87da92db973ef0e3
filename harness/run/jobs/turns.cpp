#include "harness/run/jobs/turns.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <numeric>
#include <optional>
#include <random>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "harness/run/jobs/worker_job.hpp"

namespace clbench::jobs {
namespace {

/// A turn repeats a short case until it lasts this long, to be well above the clocks' grain.
constexpr double turn_ns = 1e6;
constexpr double most_passes = 16;
/// Turns go on for about as long as a process takes to start. Processes differ more than turns
/// do, so further time is better spent on another round.
constexpr double round_ns = 60e6;
constexpr double most_turns_alone = 10;
constexpr double most_turns_paired = 20;
/// After another worker's turn, caches are cold and threads asleep. A case shorter than this would
/// mostly measure that, so its turn begins with a pass that is not timed.
constexpr double lead_in_below_ns = 5e6;

/// A worker with one job, a folder and a copy of the kernel cache of its own.
class LiveWorker {
 public:
  /// The worker then runs by itself up to its first turn.
  LiveWorker(RunContext& context, const Task& task)
      : context_(context),
        folder_(context.supervisor.scratch()),
        warm_(context.caches.lend(task.cache_key(), folder_.path())),
        process_(context.supervisor, *task.driver, folder_.path(), task.limits),
        job_(process_, task, !warm_, false) {}

  /// Waits until the worker has found its outputs right, or has failed.
  void wait_for_check() { ready_ = job_.wait_for<protocol::Checked>(); }
  bool wants_turn() const { return ready_ && job_.task().job->timed; }
  bool samples_once() const { return job_.task().job->sampling != Sampling::repeated; }
  double pass_ns() { return samples_once() ? INFINITY : job_.outcome().pass_ns; }
  int passes() {
    return static_cast<int>(std::clamp(std::round(turn_ns / pass_ns()), 1.0, most_passes));
  }

  void pause() {
    if (ready_ && !std::exchange(paused_, true)) process_.child().pause();
  }

  void take_turn(bool paired) {
    send(protocol::TakeTurn{.passes = passes(), .lead_in = paired && pass_ns() < lead_in_below_ns});
    ready_ = job_.wait_for<protocol::PassTime>();
    if (paired) pause();
  }

  /// Lets the worker make its last check and exit, without waiting for that.
  void release() { send(protocol::Finish{}); }

  Outcome finish() {
    job_.wait_for_exit();
    if (!job_.outcome().failure && job_.task().first)
      context_.caches.keep(job_.task().cache_key(), folder_.path());
    return std::move(job_.outcome());
  }

 private:
  void send(const protocol::ToWorker& message) {
    if (std::exchange(paused_, false)) process_.child().resume();
    process_.send(message);
  }

  RunContext& context_;
  TemporaryFolder folder_;
  bool warm_;
  drivers::WorkerProcess process_;
  WorkerJob job_;
  bool ready_ = false;
  bool paused_ = false;
};

void take_turns(std::vector<LiveWorker*> workers, std::mt19937& random) {
  std::erase_if(workers, [](const LiveWorker* worker) { return !worker->wants_turn(); });
  const bool paired = workers.size() > 1;
  double longest_ns = 1;
  for (LiveWorker* worker : workers)
    longest_ns = std::max(longest_ns, worker->pass_ns() * worker->passes());
  // Three turns give a round a median, unless that would eat the budget.
  const double fewest = longest_ns < 2 * round_ns ? 3 : 1;
  const auto turns = static_cast<int>(
      std::clamp(round_ns / longest_ns, fewest, paired ? most_turns_paired : most_turns_alone));
  for (int turn = 0; turn < turns; ++turn) {
    std::ranges::shuffle(workers, random);
    for (LiveWorker* worker : workers) {
      if (worker->wants_turn()) worker->take_turn(paired);
    }
  }
}

/// Runs the job once, untimed, if its first sample needs a cache that nothing has filled yet.
/// Returns the outcome if that does not pass.
std::optional<Outcome> fill_cache(RunContext& context, Task task) {
  if (!task.first || !task.job->timed || task.job->sampling != Sampling::once_warm) return {};
  Job untimed = *task.job;
  untimed.timed = false;
  const auto timed = std::exchange(task.job, std::make_shared<const Job>(std::move(untimed)));
  LiveWorker worker(context, task);
  Outcome outcome = worker.finish();
  outcome.job = timed;
  return outcome.failure ? std::optional(std::move(outcome)) : std::nullopt;
}

}  // namespace

std::vector<Outcome> run_in_turns(RunContext& context, std::span<const Task> tasks) {
  std::mt19937 random{std::random_device()()};
  std::vector<std::size_t> order(tasks.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, random);
  // The first round times the build and the transfers, so its workers start one after another.
  const bool one_by_one = tasks.front().first;
  std::vector<std::optional<LiveWorker>> owned(tasks.size());
  std::vector<LiveWorker*> workers;
  const auto wait_for = [&](LiveWorker& worker) {
    worker.wait_for_check();
    if (tasks.size() > 1) worker.pause();
  };
  std::vector<Outcome> outcomes(tasks.size());
  for (const std::size_t index : order) {
    if (auto failed = fill_cache(context, tasks[index])) {
      outcomes[index] = std::move(*failed);
      continue;
    }
    workers.push_back(&owned[index].emplace(context, tasks[index]));
    if (one_by_one) wait_for(*workers.back());
  }
  for (LiveWorker* worker : workers) {
    if (!one_by_one) wait_for(*worker);
  }
  take_turns(workers, random);
  for (LiveWorker* worker : workers) worker->release();
  for (std::size_t i = 0; i < owned.size(); ++i) {
    if (owned[i]) outcomes[i] = owned[i]->finish();
  }
  return outcomes;
}

bool fit_together(std::span<const Task> tasks, std::uint64_t host_memory) {
  std::uint64_t on_host = 0;
  // By the hardware, which several drivers may share.
  std::map<std::pair<std::string, int>, std::uint64_t> on_device;
  for (const Task& task : tasks) {
    on_host += task.job->host_bytes;
    const Device& device = task.device->identity;
    const std::uint64_t taken = on_device[{device.hardware, device.index}] +=
        task.job->device_bytes;
    if (device.type != "cpu" && taken > task.device->facts.global_memory / 5 * 4) return false;
  }
  return on_host <= host_memory;
}

}  // namespace clbench::jobs
