#include "harness/run/worker/turn.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <exception>

#include "support/stopwatch.hpp"

namespace clbench::worker {
namespace {

/// Keeps the one run that a turn makes, and prints nothing.
class TurnReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*unused*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    const Run& run = runs.front();
    if (!run.counters.contains("event_ns")) return;
    sample = {.event_ns = run.counters.at("event_ns"), .host_ns = run.GetAdjustedRealTime()};
  }

  protocol::PassTime sample;
};

}  // namespace

double warm_up(const std::function<protocol::PassTime()>& pass) {
  constexpr int longest_warm_up = 8;
  constexpr std::chrono::milliseconds enough{10};
  const Stopwatch warming;
  double least_ns = pass().host_ns;
  for (int count = 1; count < longest_warm_up && warming.elapsed() < enough; ++count) {
    least_ns = std::min(least_ns, pass().host_ns);
  }
  return least_ns;
}

protocol::PassTime take_turn(const std::function<protocol::PassTime()>& pass,
                             protocol::TakeTurn turn) {
  std::exception_ptr failure;
  const auto body = [&](benchmark::State& state) {
    try {
      if (turn.lead_in) pass();
      double event_ns = 0;
      while (state.KeepRunning()) {
        const protocol::PassTime sample = pass();
        state.SetIterationTime(sample.host_ns * 1e-9);
        event_ns += sample.event_ns;
      }
      state.counters["event_ns"] = benchmark::Counter(event_ns, benchmark::Counter::kAvgIterations);
    } catch (...) {
      failure = std::current_exception();
      state.SkipWithError("");
    }
  };
  // A fixed count: with a fake clock, the library's own search for one would never end.
  benchmark::RegisterBenchmark("turn", body)
      ->UseManualTime()
      ->Iterations(turn.passes)
      ->Repetitions(1)
      ->Unit(benchmark::kNanosecond);
  TurnReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter, "turn");
  benchmark::ClearRegisteredBenchmarks();
  if (failure) std::rethrow_exception(failure);
  return reporter.sample;
}

}  // namespace clbench::worker
