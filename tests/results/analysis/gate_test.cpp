#include "results/signature/signature.hpp"
#include "tests/results/analysis/nights.hpp"
#include "tests/results/stats/traces.hpp"

namespace clbench::testing {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

class NightlyGate : public Nights {
 protected:
  std::vector<std::string> alarms(const std::vector<Result>& results) {
    return verdicts_of(analysis::gate(store, night(results), options).alarms);
  }

  /// A letter a night: `a` for an alarm, `s` for a confirmed step, `.` for a pass.
  std::string mornings(const std::vector<float>& times) {
    std::string letters;
    for (const float ns : times) {
      const analysis::Gate found = analysis::gate(store, night({steady("x/1", "d", ns)}), options);
      letters += found.passed() ? '.' : found.steps.empty() ? 'a' : 's';
    }
    return letters;
  }

  analysis::GateOptions options;
};

TEST_F(NightlyGate, TheFirstNightANewDriverAndANewCaseAreNotRegressions) {
  EXPECT_THAT(alarms({crashed("x/1", "d")}), IsEmpty());
  EXPECT_THAT(alarms({crashed("x/1", "d"), crashed("x/2", "d"), crashed("x/1", "e")}), IsEmpty());
}

TEST_F(NightlyGate, AFailureIsNewOnceAndAgainWhenItIsForgotten) {
  night({steady("x/1", "d")});
  EXPECT_THAT(alarms({crashed("x/1", "d")}), ElementsAre("x/1 broke"));
  EXPECT_THAT(alarms({steady("x/1", "d")}), IsEmpty());
  EXPECT_THAT(alarms({crashed("x/1", "d")}), IsEmpty());
  EXPECT_THAT(alarms({crashed("x/1", "d", "schedule")}), ElementsAre("x/1 fails_differently"));
  nights(10, {steady("x/1", "d")});
  EXPECT_THAT(alarms({crashed("x/1", "d")}), ElementsAre("x/1 broke"));
}

TEST_F(NightlyGate, ALostDriverFailsEveryNight) {
  for (int i = 0; i < 3; ++i) EXPECT_THAT(alarms({lost("x/1", "d")}), ElementsAre("x/1 missing"));
  EXPECT_THAT(alarms({steady("x/1", "d")}), IsEmpty());
}

TEST_F(NightlyGate, AVanishedDeviceOrDiscoveredDriverFails) {
  const Result on_gpu = retargeted(steady("x/1", "d"), [](Target& target) {
    target.device = {1, "big", "gpu", "big"};
  });
  night({steady("x/1", "d"), on_gpu, steady("x/2", "e")});
  EXPECT_THAT(alarms({steady("x/1", "d")}), ElementsAre("x/1 missing"));
  EXPECT_THAT(verdicts_of(analysis::gate(store, RunId{2}, {.drivers_discovered = true}).alarms),
              ElementsAre("x/1 missing", "x/2 missing"));
}

TEST_F(NightlyGate, ASlowdownFailsWhenItAppearsAndOnceWhenItHasLasted) {
  nights(12, {steady("x/1", "d")});
  EXPECT_EQ(mornings({2e6, 2e6, 2e6, 2e6, 2e6, 2e6, 2e6, 2e6, 4e6}), "a.s.....a");
}

TEST_F(NightlyGate, AFewHundredNanosecondsAreNoSlowdown) {
  nights(12, {steady("x/1", "d", 150)});
  EXPECT_EQ(mornings({400, 400, 400, 400, 20'000}), "....a");
}

TEST_F(NightlyGate, ASecondSlowdownOnTheNextNightIsNew) {
  nights(12, {steady("x/1", "d")});
  EXPECT_EQ(mornings({2e6, 5e6}), "aa");
}

TEST_F(NightlyGate, ASlowdownTooSmallForOneNightCannotSlipIn) {
  for (int i = 0; i < 15; ++i) mornings({0.95e6, 1.05e6});
  EXPECT_THAT(mornings(std::vector(25, 1.15e6F)), ::testing::MatchesRegex(R"(\.+s\.+)"));
}

TEST_F(NightlyGate, ExpectationsAcceptOnlyWhatTheyName) {
  const std::string known = signatures::signature_of(crashed("x/1", "d"), {}).value().id;
  options.policy.expectations = {{.case_id = "x/1", .signature = known},
                                 {.case_id = "x/2", .slowdown = 2.5}};
  nights(8, {steady("x/1", "d"), steady("x/2", "d")});
  EXPECT_EQ(analysis::gate(store, RunId{8}, options).fixed.size(), 1);
  for (int i = 0; i < 4; ++i) {
    EXPECT_TRUE(
        analysis::gate(store, night({crashed("x/1", "d"), steady("x/2", "d", 2e6)}), options)
            .passed());
  }
  EXPECT_THAT(alarms({crashed("x/1", "d", "schedule"), steady("x/2", "d", 6e6)}),
              ElementsAre("x/1 fails_differently", "x/2 slower"));
}

TEST_F(NightlyGate, AnotherHostIsNoSlowdown) {
  nights(8, {steady("x/1", "d")});
  for (int i = 0; i < 5; ++i) {
    const Result moved =
        retargeted(steady("x/1", "d", 3e6), [](Target& target) { target.host.name = "old"; });
    EXPECT_TRUE(analysis::gate(store, night({moved}), options).passed());
  }
}

using FullNightlyGate = NightlyGate;

TEST_F(FullNightlyGate, AMatrixOfRecordedNoiseSharesOneBudget) {
  constexpr int count = 200;
  const std::vector<std::vector<RoundSamples>> traces = {read_trace("separate_quiet"),
                                                         read_trace("separate_busy")};
  std::mt19937 random(7);
  int red = 0;
  for (int i = 0; i < count; ++i) {
    std::vector<Result> results;
    for (int c = 0; c < 40; ++c) {
      results.emplace_back(steady("x/" + std::to_string(c), "d")).timing =
          recorded_run(traces[c % 2], random);
    }
    red += !analysis::gate(store, night(results), options).passed();
  }
  std::cout << red << " of " << count << " nights failed\n";
  EXPECT_LE(red, count * 0.05);
}

}  // namespace clbench::testing
