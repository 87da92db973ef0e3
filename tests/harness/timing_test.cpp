#include "harness/run/matrix/timing.hpp"

#include <fmt/format.h>

#include "tests/harness/stored.hpp"

namespace clbench::testing {
namespace {

Clock clock_for(double event_ns, double host_ns) {
  return matrix::timing_from({{{event_ns, host_ns}}}, 1).clock;
}

TEST(Clocks, EventsCountOnlyWhereTheHostsClockBearsThemOut) {
  EXPECT_EQ(clock_for(15e6, 15.1e6), Clock::event);
  EXPECT_EQ(clock_for(400, 30e3), Clock::event);  // a tiny kernel: the rest is the launch
  EXPECT_EQ(clock_for(45, 18e3), Clock::event);   // PoCL's quickest fill
  EXPECT_EQ(clock_for(1, 30e3), Clock::host);
  EXPECT_EQ(clock_for(0, 15e6), Clock::host);
  EXPECT_EQ(clock_for(15e3, 15e6), Clock::host);  // microseconds taken for nanoseconds
  EXPECT_EQ(clock_for(30e6, 15e6), Clock::host);
}

TEST(Clocks, AFakeClockIsRecordedAndNotUsed) {
  const Timing timing = *quirky_result("fake-clock").timing;
  EXPECT_EQ(timing.clock, Clock::host);
  EXPECT_GT(timing.rounds.at(0).at(0), 1);
}

TEST(Rounds, OneDriverIsTimedAloneInFreshProcesses) {
  const Result result =
      results_of(Sandbox(), pocl_driver(), fmt::format("--rounds 3 --case {}", other_quick_case))
          .at(0);
  EXPECT_EQ(result.attempts, 3);
  EXPECT_EQ(result.timing->rounds.size(), 3U);
  EXPECT_EQ(result.timing->pairing, Pairing::alone);
  EXPECT_EQ(result.timing->work.bytes, 16.0 * 100001);
  EXPECT_GT(result.timing->yardstick_ns, 0);
  EXPECT_TRUE(result.transfer_ns);
  EXPECT_EQ(result.target->device.type, "cpu");
}

TEST(Rounds, TwoDriversTakeEqualTurns) {
  const auto results = results_of(Sandbox(), pocl_driver("a") + pocl_driver("b"),
                                  fmt::format("--rounds 2 --case {}", quick_case));
  ASSERT_EQ(results.size(), 2U);
  EXPECT_EQ(results[0].timing->pairing, Pairing::turns);
  for (const std::size_t round : {0, 1}) {
    EXPECT_EQ(results[0].timing->rounds.at(round).size(),
              results[1].timing->rounds.at(round).size());
  }
}

TEST(Rounds, GoOnUntilTheVerdictIsClearOrTheBudgetIsSpent) {
  const auto rounds = [](const std::string& drivers, const char* flags) {
    return results_of(Sandbox(), drivers, fmt::format("{} --case {}", flags, quick_case))
        .at(0)
        .timing.value()
        .rounds.size();
  };
  const std::string pair = pocl_driver("a") + pocl_driver("b");
  EXPECT_EQ(rounds(pair, "--budget 0"), 1U);
  // Any times are the same to within a hundredfold, so the first look decides.
  EXPECT_EQ(rounds(pair, "--budget 1000 --threshold 10000"), 7U);
  EXPECT_EQ(rounds(pocl_driver(), "--budget 1000"), 10U);
}

TEST(Rounds, AWaitingWorkerIsStopped) {
  const Sandbox box;
  box.write("bench.toml", pocl_driver("a") + pocl_driver("b"));
  // Untraced, nothing else stops a worker. The loop ends unsatisfied only when the run does.
  EXPECT_EQ(
      box.shell(fmt::format(
                    "bench run --no-trace --rounds 200 --case {} >ended & run=$!\n"
                    "until ps -o stat= --ppid $run | grep -q T; do [ ! -s ended ] || exit; done\n"
                    "kill $run; wait; echo stopped",
                    quick_case))
          .out,
      "stopped\n");
}

TEST(Rounds, NothingRunsBesideATimingWhateverJobsSays) {
  // Untimed cases keep their workers alive for seconds, and each timed command looks for company.
  const Sandbox box;
  for (const char* name : {"a", "b"}) write_kernel_test(box, name);
  std::string settings = quirk_driver("dawdle:clBuildProgram:1") + all_kernel_tests;
  for (const char* name : {"a", "b", "c"}) {
    settings += fmt::format(
        "[[command]]\nname = '{}'\nargv = ['sh', '-ec', 'sleep 0.1; [ $(pgrep -P $PPID | wc -l) = "
        "2 ]']\n",
        name);  // itself and the warden
  }
  const auto results = results_of(box, settings, "--suite user --jobs 8 --rounds 2 --retries 0");
  EXPECT_EQ(std::ranges::count(results, Status::pass, &Result::status), 5);
}

TEST(Runs, RecordTheirHostAndItsConditions) {
  const Sandbox box;
  results_of(box, pocl_driver(), fmt::format("--host lab --rounds 1 --case {}", quick_case));
  const auto run = box.shell("bench show --format json").json();
  EXPECT_EQ(run["host"], "lab");
  EXPECT_EQ(run["conditions"]["tracing"], "on");
  EXPECT_TRUE(run["conditions"].contains("load"));
}

TEST(Rounds, WorkersThatDoNotFitTogetherAlternate) {
  const auto results =
      results_of(Sandbox(), pocl_driver("a") + pocl_driver("b"),
                 fmt::format("--rounds 2 --memory-limit 500 --case {}", quick_case));
  EXPECT_EQ(results.at(1).timing->pairing, Pairing::alternating);
}

TEST(Rounds, APartnersCrashLeavesTheOtherTimed) {
  const auto results =
      results_of(Sandbox(), pocl_driver() + quirk_driver("segv:clEnqueueFillBuffer"),
                 fmt::format("--rounds 2 --retries 0 --case {}", quick_case));
  EXPECT_EQ(results.at(0).timing->rounds.size(), 2U);
  EXPECT_EQ(results.at(0).timing->pairing, Pairing::alone);
  EXPECT_EQ(results.at(1).status, Status::crash);
}

TEST(Rounds, OnlyTheFirstToBuildAProgramGivesABuildTime) {
  const auto results =
      results_of(Sandbox(),
                 pocl_driver() +
                     "[[case]]\nworkload = 'fill'\nname = 'a'\nvariant = 'plain'\nn = "
                     "5\n[[case]]\nworkload = 'fill'\nname = 'b'\nvariant = 'plain'\nn = 6\n",
                 "--rounds 1 --suite user");
  EXPECT_TRUE(results.at(0).build_ns);
  EXPECT_FALSE(results.at(1).build_ns);
}

}  // namespace
}  // namespace clbench::testing
