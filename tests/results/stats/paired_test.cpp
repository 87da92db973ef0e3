#include <gmock/gmock.h>

#include <cmath>

#include "results/stats/stopping.hpp"
#include "tests/results/stats/traces.hpp"

namespace clbench {
namespace {

constexpr std::size_t paired_cases = 20;

/// Adds rounds as a run does. `draw` gives a round's two sides.
template <class Draw>
stats::Estimate run_until_clear(Draw draw) {
  Timing a{.pairing = Pairing::turns};
  Timing b = a;
  do {
    const auto [first, second] = draw();
    a.rounds.push_back(first);
    b.rounds.push_back(second);
  } while (a.rounds.size() < stats::max_paired_rounds &&
           !stats::verdict_is_clear(a, b, 0.05, paired_cases));
  return stats::paired_estimate(stats::round_log_ratios(a, b), stats::alpha_for(paired_cases));
}

/// The share of cases with each verdict, on recorded pairs whose second side is `factor` slower.
std::map<stats::Speed, double> verdicts_on_trace(const std::string& name, double factor) {
  constexpr int cases = 400;
  const std::vector<RoundSamples> trace = testing::read_trace(name);
  std::mt19937 random(1);
  std::map<stats::Speed, double> shares;
  for (int i = 0; i < cases; ++i) {
    const stats::Estimate estimate = run_until_clear([&] {
      const RoundSamples& line = trace[random() % trace.size()];
      RoundSamples a(line.begin(), line.begin() + 20);
      RoundSamples b(line.begin() + 20, line.end());
      if (random() % 2 == 0) std::swap(a, b);
      return std::pair(a, testing::scaled(b, factor));
    });
    shares[stats::judge(estimate, 0.05)] += 1.0 / cases;
  }
  return shares;
}

}  // namespace

TEST(Paired, TurnsCancelDriftThatBothSidesShare) {
  const Timing a{.rounds = {{10, 50, 20}, {10}}, .pairing = Pairing::turns};
  const Timing b{.rounds = {{20, 100, 20}}, .pairing = Pairing::turns};
  EXPECT_THAT(stats::round_log_ratios(a, b), ::testing::ElementsAre(std::log(2)));
}

TEST(Paired, ProcessesThatAlternateCompareTheirFastestSamples) {
  const Timing a{.rounds = {{20, 10, 20}}, .pairing = Pairing::alternating};
  const Timing b{.rounds = {{30, 90, 90}}, .pairing = Pairing::alternating};
  EXPECT_THAT(stats::round_log_ratios(a, b), ::testing::ElementsAre(std::log(3)));
}

TEST(Paired, TheIntervalIsTukeyAndMcLaughlins) {
  // Winsorised: .1 .1 .2 .3 .3, whose squares about .2 sum to .04. Three are kept; t(2) is 4.303.
  const stats::Estimate estimate =
      stats::paired_estimate(std::vector{-5.0, 0.1, 0.2, 0.3, 9.0}, 0.05);
  EXPECT_NEAR(std::log(estimate.ratio), 0.2, 1e-12);
  EXPECT_NEAR(std::log(estimate.high), 0.2 + 4.303 * std::sqrt(0.04 / 6), 1e-4);
}

TEST(Paired, OneRoundGivesARatioButNoInterval) {
  const stats::Estimate estimate = stats::paired_estimate(std::vector{std::log(3.0)}, 0.05);
  EXPECT_DOUBLE_EQ(estimate.ratio, 3);
  EXPECT_FALSE(estimate.bounded());
}

TEST(Paired, MeetsItsTargetsOnTheRecordedNoise) {
  for (const std::string name : {"turns_quiet", "turns_busy"}) {
    auto unchanged = verdicts_on_trace(name, 1);
    EXPECT_LE(unchanged[stats::Speed::slower] + unchanged[stats::Speed::faster],
              stats::alpha_for(paired_cases))
        << name;
    EXPECT_GE(unchanged[stats::Speed::same], 0.8) << name;
    EXPECT_GE(verdicts_on_trace(name, 1.1)[stats::Speed::slower], 0.9) << name;
  }
}

// Noise this wide keeps most cases going through every look, which is the worst for stopping early.
TEST(Paired, StoppingEarlyKeepsTheErrorRate) {
  constexpr int comparisons = 200;
  std::mt19937 random(2);
  std::lognormal_distribution<float> noise(0, 0.1F);
  int misses = 0;
  for (std::size_t i = 0; i < comparisons * paired_cases; ++i) {
    const stats::Estimate estimate =
        run_until_clear([&] { return std::pair(RoundSamples{1}, RoundSamples{noise(random)}); });
    misses += estimate.low > 1 || estimate.high < 1;
  }
  EXPECT_LE(misses, comparisons * stats::false_alarm_budget);
}

}  // namespace clbench
