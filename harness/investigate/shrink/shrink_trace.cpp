#include "harness/investigate/shrink/shrink_trace.hpp"

#include "harness/investigate/shrink/trace_passes.hpp"
#include "harness/judge/model/model.hpp"
#include "harness/run/drivers/listing.hpp"
#include "harness/run/drivers/simulator.hpp"
#include "plans/device_pool.hpp"
#include "plans/trace/stream.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"

#include <fmt/format.h>
#include <mutex>

namespace clbench::shrink {
namespace {

/// The model cannot see into kernels, and one that has lost its inputs may access what it should
/// not.
class KernelCheck {
 public:
  explicit KernelCheck(jobs::RunContext& context) {
    const auto installed = drivers::installed_simulator();
    if (!installed) return;
    const drivers::Driver driver =
        drivers::listed_drivers(context.supervisor, {*installed}, {}).at(0);
    if (!driver.devices.empty())
      simulator_.emplace(context, driver, 0, drivers::ChildLimits{.timeout = Seconds(2)});
  }

  /// Whether Oclgrind finds a kernel at fault. A long trace is not worth its time.
  bool finds_fault(const trace::Trace& calls) {
    constexpr std::size_t most_calls = 200;
    if (!simulator_ || calls.calls.size() > most_calls || !launches_kernel(calls)) return false;
    const std::lock_guard lock(mutex_);
    const std::optional<Failure> failure = simulator_->run(calls).failure;
    return failure && failure->activity.call == simulator_call;
  }

 private:
  std::mutex mutex_;
  std::optional<jobs::Runner> simulator_;
};

/// Whether the first wrong byte should have been zero. New memory often holds zeros by itself, so
/// such a failure may not show in another process.
bool misses_a_zero(const Failure& failure) {
  return failure.detail.find(" made it 0x00") != std::string::npos;
}

}  // namespace

Misuse misuse_in(const trace::Trace& calls) {
  Misuse found;
  model::Model model(false);
  follow(model, calls, [&](const trace::Call& call, const model::Expectation& expected) {
    if (call.prototype().command_type != 0 && !call["kernel"].object &&
        expected.result == model::Result::open)
      found.emplace(model::Mistake::portability, call.number);
  });
  for (const model::Finding& finding : model.findings()) {
    if (finding.kind != model::Mistake::leak) found.emplace(finding.kind, finding.call);
  }
  return found;
}

ShrunkTrace shrink_trace(const reproduce::Bug& bug, const trace::Trace& calls, jobs::Runner& runner,
                         std::optional<Seconds> time, std::size_t threads, std::ostream& log) {
  using reproduce::Answer;
  const Stopwatch clock;
  const reproduce::Reproduction first = reproduce::reproduces(bug, calls, runner);
  if (first.answer != Answer::yes)
    throw InputError(first.other ? "the failure does not recur; it now fails otherwise: " +
                                       first.other->detail
                                 : "the failure does not recur: the calls now pass");

  // A candidate may hang where the first trace did not, and must not cost a whole timeout.
  drivers::ChildLimits quick = runner.limits();
  quick.timeout = std::min(quick.timeout, bug.failure.status == Status::timeout
                                              ? Seconds(4)
                                              : Seconds(2) + 3 * clock.elapsed() / first.attempts);
  std::vector<jobs::Runner> runners;
  while (runners.size() < threads) {
    runners.push_back(runner.with_variables({}));
    runners.back().set_limits(quick);
  }

  const Misuse misuse = misuse_in(calls);
  KernelCheck kernels(runner.context());
  const bool was_at_fault = kernels.finds_fault(calls);
  const jobs::Repetition repetition =
      jobs::repetition_to_screen(bug.rate.is_flaky() ? bug.rate : first.rate());
  const auto is_interesting = [&](const trace::Trace& candidate, std::size_t thread) {
    if (time && clock.elapsed() > *time) throw OutOfTime();
    if (!std::ranges::includes(misuse, misuse_in(candidate))) return false;
    if (!was_at_fault && kernels.finds_fault(candidate)) return false;
    const auto attempt = [&]() -> reproduce::Attempt {
      const jobs::Outcome outcome = runners[thread].run(candidate);
      if (outcome.failure && misses_a_zero(*outcome.failure) &&
          !misses_a_zero(first.failures.front()))
        return {};
      return reproduce::attempt_of(bug, outcome);
    };
    return reproduce::repeat(repetition, attempt).answer == Answer::yes;
  };
  std::size_t shown = 0;
  const auto accepted = [&](const trace::Trace& smaller, const char* pass, std::size_t tries) {
    const std::size_t count = trace::api_call_count(smaller);
    if (std::exchange(shown, count) != count)
      log << fmt::format("[{:4.0f} s] {} calls, after {} tries ({})\n", clock.elapsed().count(),
                         count, tries, pass)
          << std::flush;
  };
  Reducer<trace::Trace> reducer(
      calls, threads,
      {is_interesting, [](const trace::Trace& one) { return hash_text(trace::stream_of(one)); },
       accepted});

  Extent extent{.size_before = trace::api_call_count(calls), .of_calls = true};
  try {
    reducer.run(trace_passes());
  } catch (const OutOfTime&) {
    extent.stopped = true;
  } catch (const supervisor::Interrupted&) {
    extent.stopped = extent.interrupted = true;
    runner.context().supervisor.forget_interruption();
    log << "\nChecking the best so far; Ctrl-C again gives up.\n";
  }

  // The result is checked with the patience of an ordinary run.
  ShrunkTrace shrunk{calls, first.failures.front(), extent};
  const std::vector<trace::Trace>& history = reducer.history();
  for (std::size_t back = 1; back < history.size(); back *= 2) {
    const trace::Trace& candidate = history[history.size() - back];
    const reproduce::Reproduction again = reproduce::reproduces(bug, candidate, runner);
    if (again.answer != Answer::yes) continue;
    shrunk = {candidate, again.failures.front(), extent};
    break;
  }
  shrunk.extent.size_after = trace::api_call_count(shrunk.calls);
  return shrunk;
}

}  // namespace clbench::shrink
