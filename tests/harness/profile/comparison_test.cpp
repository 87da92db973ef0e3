#include <gmock/gmock.h>

#include <map>
#include <memory>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "results/analysis/profile.hpp"
#include "results/report/verdicts/profile.hpp"

namespace clbench::analysis {
namespace {

using ::testing::HasSubstr;

class ProfileComparisons : public ::testing::Test {
 protected:
  /// Makes 12 rounds of these kernels' milliseconds, each with its own noise of 6%.
  Result timed(const std::string& driver, const std::map<std::string, double>& kernels) {
    Result result{.case_id = "recording/a/time",
                  .target = std::make_shared<Target>(Target{.driver = {.name = driver}}),
                  .status = Status::pass};
    Timing timing{.pairing = Pairing::alternating, .group = "together"};
    std::vector<std::vector<ProfileEntry>> rounds(12);
    for (std::vector<ProfileEntry>& round : rounds) {
      double whole_ns = 0;
      for (const auto& [name, ms] : kernels) {
        round.push_back({EntryKind::kernel, name, 3, 1e6 * ms * noise(random)});
        whole_ns += round.back().time_ns;
      }
      timing.rounds.push_back({static_cast<float>(whole_ns)});
    }
    result.timing = timing;
    result.files = {profile_file(joined_rounds(rounds))};
    return result;
  }

  static std::string answer(const ProgramProfile& profile) {
    std::ostringstream text;
    report::profile_answer(profile).print(text, "text", false);
    return text.str();
  }

  const std::map<std::string, double> usual{{"large", 60}, {"middle", 39}, {"small", 1}};
  std::mt19937 random{1};
  std::lognormal_distribution<double> noise{0, 0.06};
};

TEST_F(ProfileComparisons, NameTheEntryThatGrewThoughOthersAreLonger) {
  const ProgramProfile profile = program_profile(
      {timed("old", usual), timed("new", {{"large", 60}, {"middle", 39}, {"small", 21}})}, {},
      0.05);
  const ProfileComparison& comparison = profile.comparisons.at(0);
  EXPECT_EQ(comparison.change, Change::slower);
  ASSERT_EQ(comparison.entries.size(), 1);
  EXPECT_EQ(comparison.entries[0].name, "small");
  EXPECT_LT(comparison.entries[0].low_ns, 20e6);
  EXPECT_GT(comparison.entries[0].high_ns, 20e6);
  EXPECT_THAT(answer(profile), HasSubstr("% slower on new than on old"));
  EXPECT_NEAR(profile.devices[1].total(EntryKind::kernel).time_ns,
              profile.devices[1].time_ns.value_or(0), 100);
}

TEST_F(ProfileComparisons, SeldomTakeNoiseForAChange) {
  int claims = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const ProfileComparison comparison =
        program_profile({timed("old", usual), timed("new", usual)}, {}, 0.05).comparisons.at(0);
    if (comparison.change == Change::slower || comparison.change == Change::faster ||
        !comparison.entries.empty())
      ++claims;
  }
  EXPECT_LE(claims, 2);
}

TEST_F(ProfileComparisons, NameTheKindIfTheDifferenceIsSpreadThin) {
  std::map<std::string, double> before, after;
  for (int i = 0; i < 100; ++i) after[std::to_string(i)] = 1.3 * (before[std::to_string(i)] = 1);
  EXPECT_THAT(answer(program_profile({timed("old", before), timed("new", after)}, {}, 0.05)),
              HasSubstr("all kernels"));
}

TEST_F(ProfileComparisons, SetADriverAgainstItsPinnedBaseline) {
  const ProgramProfile profile =
      program_profile({timed("new", usual), timed("old", usual)}, {{"new", "old"}}, 0.05);
  ASSERT_EQ(profile.comparisons.size(), 1);
  EXPECT_EQ(profile.comparisons[0].baseline, 1);
}

TEST_F(ProfileComparisons, AreNotMadeOfUnlikeOrDamagedTimes) {
  Result serial = timed("new", usual), apart = serial, damaged = serial;
  serial.timing->clock = Clock::host;
  apart.timing->group = "another run";
  damaged.files[0].content = R"([{"kind": "kernel", "name": "k", "count": 1, "rounds_ns": [1]}])";
  EXPECT_EQ(program_profile({timed("old", usual), serial}, {}, 0.05).comparisons.at(0).change,
            Change::incomparable);
  EXPECT_TRUE(program_profile({timed("old", usual), apart}, {}, 0.05).comparisons.empty());
  EXPECT_FALSE(program_profile({damaged}, {}, 0.05).devices[0].time_ns);
}

}  // namespace
}  // namespace clbench::analysis
