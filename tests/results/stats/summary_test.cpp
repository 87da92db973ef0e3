#include "results/stats/summary.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "results/stats/verdict.hpp"

namespace clbench {

TEST(Summary, QuantilesInterpolate) {
  EXPECT_EQ(stats::quantile({30, 10, 20}, 0), 10);
  EXPECT_EQ(stats::quantile({30, 10, 20}, 0.25), 15);
  EXPECT_EQ(stats::quantile({30, 10, 20}, 1), 30);
  EXPECT_EQ(stats::quantile({}, 0.5), 0);
}

TEST(Summary, TheTimeShownIsTheMedianOfAllSamples) {
  EXPECT_EQ(median_ns(std::vector<RoundSamples>{{1, 2, 900}, {4}}), 3);
}

TEST(Summary, ALevelIgnoresSlowProcessesAndSamplesThatAreNoTime) {
  const stats::Level level =
      stats::level_of({.rounds = {{10, 30}, {0, 10}, {20, 20}, {20}, {NAN}, {20}}});
  EXPECT_EQ(level.ns, 10);
  EXPECT_EQ(level.rounds, 5);
  EXPECT_DOUBLE_EQ(level.spread, std::log(2));
}

TEST(Verdict, NeedsBothCertaintyAndSize) {
  EXPECT_EQ(stats::judge({1.10, 1.01, 1.20}, 0.05), stats::Speed::slower);
  EXPECT_EQ(stats::judge({0.90, 0.80, 0.99}, 0.05), stats::Speed::faster);
  EXPECT_EQ(stats::judge({1.03, 1.02, 1.04}, 0.05), stats::Speed::same);
  EXPECT_EQ(stats::judge({1.04, 1.02, 1.06}, 0.05), stats::Speed::inconclusive);
  EXPECT_EQ(stats::judge({1.50, 0.99, 2.00}, 0.05), stats::Speed::inconclusive);
  EXPECT_EQ(stats::judge({1.10, 1.05, 1.15}, 0.20), stats::Speed::same);
  EXPECT_EQ(stats::judge({.ratio = 9}, 0.05), stats::Speed::inconclusive);
}

TEST(Verdict, CriticalValuesMatchTheTables) {
  EXPECT_NEAR(stats::student_critical(0.05, 4), 2.776, 1e-3);
  EXPECT_NEAR(stats::normal_critical(0.01), 2.576, 1e-3);
}

}  // namespace clbench
