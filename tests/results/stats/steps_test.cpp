#include "results/stats/steps.hpp"

#include <gmock/gmock.h>

#include "results/stats/accepted_ratio.hpp"
#include "results/stats/summary.hpp"
#include "tests/results/stats/traces.hpp"

namespace clbench {
namespace {

std::vector<double> plateaus(const std::vector<std::pair<std::size_t, double>>& parts) {
  std::vector<double> levels;
  for (const auto& [runs, level] : parts) levels.insert(levels.end(), runs, level);
  return levels;
}

}  // namespace

TEST(Steps, NamesTheFirstRunOfEachAndItsLevels) {
  EXPECT_THAT(stats::find_steps(plateaus({{10, 100}, {8, 130}, {9, 90}}), 0.05),
              ::testing::ElementsAre(::testing::FieldsAre(10, 12, 100, 130),
                                     ::testing::FieldsAre(18, 20, 130, 90)));
}

TEST(Steps, IgnoresSpikesAndWhatIsUnderTheThreshold) {
  EXPECT_TRUE(
      stats::find_steps(plateaus({{10, 100}, {1, 900}, {10, 100}, {2, 300}}), 0.05).empty());
  EXPECT_TRUE(stats::find_steps(plateaus({{40, 100}, {40, 110}}), 0.15).empty());
  EXPECT_TRUE(stats::find_steps({}, 0.05).empty());
}

TEST(Steps, AShortSeriesShowsALargeStep) {
  EXPECT_EQ(stats::find_steps(std::vector{100., 104., 98., 205., 199., 210.}, 0.05).size(), 1);
}

TEST(Steps, MeetsItsTargetsOnYearsOfRecordedNoise) {
  constexpr int years = 200;
  for (const std::string name : {"separate_quiet", "separate_busy"}) {
    const std::vector<RoundSamples> trace = testing::read_trace(name);
    std::mt19937 random(4);
    std::vector<double> nights(2000);
    for (double& night : nights) night = stats::level_of(testing::recorded_run(trace, random)).ns;

    int false_steps = 0;
    int found = 0;
    for (int year = 0; year < years; ++year) {
      std::vector<double> levels(365);
      for (double& level : levels) level = nights[random() % nights.size()];
      false_steps += !stats::find_steps(levels, 0.05).empty();

      const std::size_t first = 30 + random() % 300;
      levels.resize(first + 5);
      for (double& level : std::span(levels).subspan(first)) level *= 1.2;
      found +=
          std::ranges::any_of(stats::find_steps(levels, 0.05), [&](const stats::LevelStep& step) {
            return step.confirmed >= first && step.first + 5 >= first;
          });
    }
    std::cout << name << ": " << found << " of " << years << " steps found in five runs, "
              << false_steps << " flat years with a false step\n";
    EXPECT_LE(false_steps, years * 0.05) << name;
    EXPECT_GE(found, years * 0.9) << name;
  }
}

TEST(Steps, SeldomFindsOneInLevelsThatItWasNotTunedOn) {
  constexpr int years = 200;
  std::vector<double> nights;
  for (const RoundSamples& series : testing::read_trace("nights_levels")) {
    const double typical = stats::median(std::vector<double>(series.begin(), series.end()));
    for (const float level : series) nights.push_back(level / typical);
  }
  std::mt19937 random(5);
  int false_steps = 0;
  for (int year = 0; year < years; ++year) {
    std::vector<double> levels(365);
    for (double& level : levels) level = nights[random() % nights.size()];
    false_steps += !stats::find_steps(levels, 0.05).empty();
  }
  std::cout << false_steps << " of " << years << " flat years have a false step\n";
  EXPECT_LE(false_steps, years * 0.05);
}

TEST(Steps, APinnedRatioFindsTenPercentAndSeldomLessOnRecordedNights) {
  constexpr int years = 40;
  constexpr int days = 365;
  const std::vector<RoundSamples> nights = testing::read_trace("nights_ratios");
  std::mt19937 random(6);
  const auto night = [&](double factor) {
    std::vector<double> rounds;
    for (const float ratio : nights[random() % nights.size()])
      rounds.push_back(std::log(ratio * factor));
    return rounds;
  };
  int false_steps = 0;
  int false_alarms = 0;
  int found = 0;
  for (int year = 0; year < years; ++year) {
    stats::AcceptedRatio ratio(0.05, stats::alpha_for(20), 10);
    ratio.add(night(1));
    for (int day = 0; day < days; ++day) {
      found += ratio.judge(night(1.1)).value().speed == stats::Speed::slower;
      const std::vector<double> usual = night(1);
      false_alarms += ratio.judge(usual).value().speed == stats::Speed::slower;
      false_steps += ratio.add(usual).has_value();
    }
  }
  std::cout << "of " << years * days << " nights: " << found << " found, " << false_alarms
            << " false alarms, " << false_steps << " false steps\n";
  EXPECT_GE(found, 0.9 * years * days);
  EXPECT_LE(false_alarms, stats::alpha_for(20) * years * days);
  EXPECT_LE(false_steps, years * 0.05);
}

}  // namespace clbench
