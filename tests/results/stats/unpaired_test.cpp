#include "results/stats/unpaired.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "tests/results/stats/traces.hpp"

namespace clbench {
namespace {

stats::UnpairedEstimate one_run_a_side(const stats::Level& a, const stats::Level& b,
                                       const std::vector<double>& history = {}) {
  return stats::unpaired_estimate({&a, 1}, {&b, 1}, history, stats::alpha_for(20));
}

stats::Level calm_level(double ms, double yardstick_ns = 0) {
  return {.ns = ms * 1e6, .rounds = 10, .yardstick_ns = yardstick_ns};
}

}  // namespace

TEST(Unpaired, MeetsItsTargetsOnTheRecordedNoise) {
  constexpr int cases = 2000;
  for (const std::string name : {"separate_quiet", "separate_busy"}) {
    const std::vector<RoundSamples> trace = testing::read_trace(name);
    std::mt19937 random(3);
    const auto night = [&] { return stats::level_of(testing::recorded_run(trace, random)); };
    for (const std::size_t nights : {0, 6, 30}) {
      std::vector<stats::Level> levels(nights + 2);
      std::ranges::generate(levels, night);
      int false_verdicts = 0;
      int found = 0;
      for (int i = 0; i < cases; ++i) {
        levels.erase(levels.begin());
        levels.push_back(night());
        std::vector<double> history;
        for (std::size_t n = 0; n < nights; ++n) {
          history.push_back(std::log(levels[n + 1].ns / levels[n].ns));
        }
        stats::Level b = levels.back();
        const stats::Speed speed =
            stats::judge(one_run_a_side(levels[nights], b, history).estimate, 0.05);
        false_verdicts += speed == stats::Speed::slower || speed == stats::Speed::faster;
        b.ns *= 2;
        found += stats::judge(one_run_a_side(levels[nights], b, history).estimate, 0.05) ==
                 stats::Speed::slower;
      }
      EXPECT_LE(false_verdicts, cases * stats::alpha_for(20))
          << name << ", " << nights << " nights";
      EXPECT_GE(found, cases * 0.9) << name << ", " << nights << " nights";
    }
  }
}

TEST(FullUnpaired, ALargeMatrixWithALongHistoryKeepsItsBudget) {
  constexpr int cases = 400;
  constexpr int nights = 500;
  for (const std::string name : {"separate_quiet", "separate_busy"}) {
    const std::vector<RoundSamples> trace = testing::read_trace(name);
    std::mt19937 random(5);
    std::vector<stats::Level> recorded(20'000);
    for (stats::Level& level : recorded)
      level = stats::level_of(testing::recorded_run(trace, random));
    std::vector<stats::Level> past(10);
    std::vector<double> history(39);
    int alarms = 0;
    for (int i = 0; i < cases * nights; ++i) {
      const stats::Level tonight = recorded[random() % recorded.size()];
      if (i > std::ssize(history)) {
        alarms += stats::judge(stats::unpaired_estimate(past, {&tonight, 1}, history,
                                                        stats::alpha_for(cases))
                                   .estimate,
                               0.05) == stats::Speed::slower;
      }
      history[i % history.size()] =
          std::log(tonight.ns / past[(i + past.size() - 1) % past.size()].ns);
      past[i % past.size()] = tonight;
    }
    std::cout << name << ": " << alarms << " false alarms in " << nights << " nights\n";
    EXPECT_LE(alarms, nights * stats::false_alarm_budget) << name;
  }
}

TEST(Unpaired, ASteadyHistoryShowsASmallChangeAndANoisyOneHidesALargeOne) {
  const auto verdict = [](double ratio, const std::vector<double>& history) {
    return stats::judge(one_run_a_side(calm_level(1), calm_level(ratio), history).estimate, 0.05);
  };
  EXPECT_EQ(verdict(1.1, {}), stats::Speed::inconclusive);
  EXPECT_EQ(verdict(1.1, std::vector(20, 0.01)), stats::Speed::slower);
  EXPECT_EQ(verdict(2, {}), stats::Speed::slower);
  EXPECT_EQ(verdict(2, std::vector(20, 0.5)), stats::Speed::inconclusive);
}

TEST(Unpaired, ASlowNightIsNotASlowDriver) {
  const stats::UnpairedEstimate night = one_run_a_side(calm_level(1, 50), calm_level(2, 100));
  EXPECT_EQ(stats::judge(night.uncorrected, 0.05), stats::Speed::slower);
  EXPECT_EQ(stats::judge(night.estimate, 0.05), stats::Speed::inconclusive);
  EXPECT_EQ(stats::judge(one_run_a_side(calm_level(1, 50), calm_level(4, 100)).estimate, 0.05),
            stats::Speed::slower);
}

TEST(Unpaired, AYardstickAloneMakesNoVerdict) {
  EXPECT_EQ(stats::judge(one_run_a_side(calm_level(1, 100), calm_level(1, 25)).estimate, 0.05),
            stats::Speed::inconclusive);
}

TEST(Unpaired, FewerRoundsWidenTheInterval) {
  const stats::Level single{.ns = 1e6, .rounds = 1};
  EXPECT_GT(one_run_a_side(single, single).estimate.high,
            1.5 * one_run_a_side(calm_level(1), calm_level(1)).estimate.high);
}

}  // namespace clbench
