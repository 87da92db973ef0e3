#include "harness/matrix/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <list>

#include "harness/matrix/case_run.hpp"

namespace clbench {
namespace {

/// So many cases take their rounds in rotation. That spreads each one's processes over a minute
/// or so, longer than most spells of noise, and bounds what an interruption loses.
constexpr std::size_t rotation = 24;

/// For the estimate, in untimed cases: a first round builds, as they do, and later ones do not.
constexpr double later_round_effort = 0.2;

class Runner {
 public:
  Runner(const Rig& rig, const ResultSink& sink) : rig_(rig), sink_(sink) {}

  void run(const Schedule& schedule) {
    double effort = 0;
    for (const Row& row : schedule.rows) {
      const CaseRun& added = cases_.emplace_back(rig_, *row.test, row.lanes);
      const std::size_t timed = added.timed_lanes();
      if (timed > 1) comparisons_ += timed - 1;
      effort += static_cast<double>(added.open_lanes()) + later_effort(timed, 1);
    }
    rig_.progress.expect(cases_.size(), effort);
    run_untimed();
    cases_.remove_if([](const CaseRun& test) { return test.open_lanes() == 0; });
    while (!cases_.empty()) {
      std::list<CaseRun> window;
      window.splice(
          window.end(), cases_, cases_.begin(),
          std::next(cases_.begin(), static_cast<long>(std::min(rotation, cases_.size()))));
      while (!window.empty()) window.remove_if([&](CaseRun& test) { return !run_round_of(test); });
    }
  }

 private:
  /// The effort of the rounds that usually follow the first `rounds_run`.
  double later_effort(std::size_t lanes, int rounds_run) const {
    const int rounds = rig_.options.rounds.value_or(rig_.options.usual_rounds);
    return later_round_effort * static_cast<double>(lanes) * std::max(0, rounds - rounds_run);
  }

  void run_untimed() {
    auto next = cases_.begin();
    const auto take_next = [&]() -> CaseRun* {
      const std::lock_guard lock(mutex_);
      return next == cases_.end() ? nullptr : &*next++;
    };
    const auto work = [&] {
      try {
        while (CaseRun* test = take_next()) {
          const std::size_t lanes = test->open_lanes() - test->timed_lanes();
          if (lanes != 0) rig_.progress.working_on(test->id());
          test->run_untimed();
          rig_.progress.advance(static_cast<double>(lanes));
          if (test->open_lanes() == 0) deliver(*test);
        }
      } catch (...) {
        while (take_next() != nullptr) {  // leave the other threads nothing to start
        }
        throw;
      }
    };
    std::vector<std::future<void>> others;
    for (int job = 1; job < rig_.options.jobs; ++job)
      others.push_back(std::async(std::launch::async, work));
    work();
    for (auto& other : others) other.get();
  }

  /// False once the case has finished.
  bool run_round_of(CaseRun& test) {
    const std::size_t lanes = test.timed_lanes();
    const int before = test.rounds_run();
    rig_.progress.working_on(fmt::format("{}, round {}", test.id(), before + 1));
    test.run_timed_round();
    const bool goes_on = test.wants_round(comparisons_);
    const double left = goes_on ? later_effort(lanes, before + 1) : 0;
    rig_.progress.advance((before == 0 ? static_cast<double>(lanes) : 0) +
                          later_effort(lanes, std::max(before, 1)) - left);
    if (!goes_on) deliver(test);
    return goes_on;
  }

  void deliver(CaseRun& test) {
    const std::vector<Result> results = test.take_results();
    const std::lock_guard lock(mutex_);
    sink_(results);
    rig_.progress.finished(results);
  }

  const Rig& rig_;
  const ResultSink& sink_;
  std::mutex mutex_;
  std::list<CaseRun> cases_;
  std::size_t comparisons_ = 0;
};

}  // namespace

void run_schedule(const Rig& rig, const Schedule& schedule, const ResultSink& sink) {
  Runner(rig, sink).run(schedule);
}

}  // namespace clbench
