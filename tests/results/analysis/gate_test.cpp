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

TEST_F(NightlyGate, AFailureIsNewOnceAndAgainAfterAMend) {
  night({steady("x/1", "d")});
  EXPECT_THAT(alarms({crashed("x/1", "d")}), ElementsAre("x/1 broke"));
  const analysis::Gate second = analysis::gate(store, night({crashed("x/1", "d")}), options);
  EXPECT_TRUE(second.passed());
  EXPECT_EQ(second.still_failing, 1);
  EXPECT_THAT(alarms({steady("x/1", "d")}), IsEmpty());
  EXPECT_THAT(alarms({crashed("x/1", "d")}), ElementsAre("x/1 broke"));
  EXPECT_THAT(alarms({crashed("x/1", "d", "schedule")}), ElementsAre("x/1 fails_differently"));
  nights(10, {steady("x/1", "d")});
  EXPECT_THAT(alarms({crashed("x/1", "d")}), ElementsAre("x/1 broke"));
}

TEST_F(NightlyGate, WhatKeepsFlippingIsListedAsAFlakeUntilItStays) {
  std::string letters;
  for (const char state : std::string(".x.x.x.x.xxxx")) {
    const analysis::Gate found = analysis::gate(
        store, night({state == 'x' ? crashed("x/1", "d") : steady("x/1", "d")}), options);
    letters += !found.passed() ? 'a' : found.flaky.empty() ? '.' : 'f';
  }
  EXPECT_EQ(letters, ".a.a.ffffffa.");
}

TEST_F(NightlyGate, AnUncheckedResultIsNewsButNeitherAPassNorAnAlarm) {
  const auto unchecked = [&] {
    return analysis::gate(
        store, night({with_status(Status::unchecked, "x/1", "d"), steady("x/2", "d")}), options);
  };
  night({steady("x/1", "d"), steady("x/2", "d")});
  const analysis::Gate first = unchecked();
  EXPECT_TRUE(first.passed());
  EXPECT_THAT(verdicts_of(first.newly_unchecked), ElementsAre("x/1 unchecked"));
  const analysis::Gate second = unchecked();
  EXPECT_THAT(second.newly_unchecked, IsEmpty());
  EXPECT_EQ(second.unchecked, 1);
  unchecked();
  EXPECT_THAT(verdicts_of(analysis::history(store, {}).steps), ElementsAre("x/1 unchecked"));
  EXPECT_THAT(
      analysis::gate(store, night({with_status(Status::unchecked, "x/1", "d")}), options).untested,
      ElementsAre("d"));
}

TEST_F(NightlyGate, ResultsThatDifferFailOneNightAndDoNotCountAsBroken) {
  night({steady("x/1", "d")});
  EXPECT_THAT(alarms({with_status(Status::differs, "x/1", "d")}), ElementsAre("x/1 differs"));
  EXPECT_TRUE(
      analysis::gate(store, night({with_status(Status::differs, "x/1", "d")}), options).passed());
  EXPECT_THAT(alarms({crashed("x/1", "d")}), ElementsAre("x/1 broke"));
}

TEST_F(NightlyGate, ADriverThatDidNotLoadIsAFactOfTheRunAndNoDevice) {
  const RunId id = night({sample_unloaded("x/1", "d"), steady("x/1", "e")});
  const clbench::Run run = store.run(id);
  EXPECT_EQ(run.requests.size(), 1);
  EXPECT_THAT(run.unmet_requests.at(0).cases, ElementsAre("x/1"));
  EXPECT_EQ(store.results(id).size(), 1);
  EXPECT_EQ(store.all_series().size(), 1);
  EXPECT_EQ(store.listed_results(id).at(1).status, Status::not_run);
  EXPECT_EQ(analysis::gate(store, id, options).unloaded_drivers, run.unusable_drivers);
}

TEST_F(NightlyGate, ALostDriverFailsEveryNight) {
  for (int i = 0; i < 3; ++i)
    EXPECT_THAT(alarms({sample_unloaded("x/1", "d")}), ElementsAre("x/1 missing"));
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

TEST_F(NightlyGate, RunsThatNoGateJudgedHideNoFailure) {
  night({steady("x/1", "d")});
  gated = false;
  nights(25, {crashed("x/1", "d")});
  gated = true;
  EXPECT_THAT(alarms({crashed("x/1", "d")}), ElementsAre("x/1 broke"));
  gated = false;
  nights(25, {steady("x/1", "d")});
  EXPECT_THAT(alarms({crashed("x/1", "d")}), IsEmpty());
}

TEST_F(NightlyGate, RunsThatNoGateJudgedHideNoSlowdown) {
  nights(12, {steady("x/1", "d")});
  gated = false;
  nights(12, {steady("x/1", "d", 2e6)});
  EXPECT_THAT(alarms({steady("x/1", "d", 2e6)}), ElementsAre("x/1 slower"));
}

TEST_F(NightlyGate, AShardDatedBeforeItsHistoryIsStillJudgedAgainstIt) {
  nights(2, {steady("x/1", "d")});
  const RunId early =
      night({crashed("x/1", "d")}, [](clbench::Run& run) { run.started -= std::chrono::days(9); });
  EXPECT_THAT(verdicts_of(analysis::gate(store, early, options).alarms), ElementsAre("x/1 broke"));
}

TEST_F(NightlyGate, ADriverThatGivesOnlyErrorsFailsEveryNight) {
  for (int i = 0; i < 3; ++i) {
    const RunId run = night({with_status(Status::error, "x/1", "d"),
                             with_status(Status::skip, "x/1", "e"), steady("x/1", "f")});
    EXPECT_THAT(analysis::gate(store, run, options).untested, ElementsAre("d"));
  }
  EXPECT_FALSE(
      analysis::gate(store, night({with_status(Status::skip, "x/1", "e")}), options).passed());
}

TEST_F(NightlyGate, ANewFailingCaseAndAVanishedOneAreNewsOnce) {
  night({steady("x/old", "d")});
  const analysis::Gate first = analysis::gate(store, night({crashed("x/new", "d")}), options);
  EXPECT_THAT(verdicts_of(first.new_failures), ElementsAre("x/new added"));
  EXPECT_EQ(first.vanished.at(0).case_id, "x/old");
  const analysis::Gate second = analysis::gate(store, night({crashed("x/new", "d")}), options);
  EXPECT_TRUE(second.new_failures.empty() && second.vanished.empty());
}

class PinnedGate : public NightlyGate {
 protected:
  /// A night on which "main" takes `ratio` times as long as "stable", on a host of its own.
  analysis::Gate pinned(float ratio, const std::string& version = "1") {
    std::normal_distribution<float> noise(1, 0.02F);
    const float ns = std::uniform_real_distribution(least_ns, 4 * least_ns)(random_);
    std::vector<Result> pair{of_version(steady("x/1", "stable", ns, Pairing::turns), version),
                             steady("x/1", "main", ns * ratio, Pairing::turns)};
    for (RoundSamples& round : pair[1].timing->rounds) round = scaled(round, noise(random_));
    for (Result& result : pair)
      result = retargeted(result, [&](Target& target) { target.host.name = host; });
    return analysis::gate(store, night(pair, pin), options);
  }

  std::string pinned_mornings(const std::vector<float>& ratios) {
    std::string letters;
    for (const float ratio : ratios) letters += pinned(ratio).passed() ? '.' : 'a';
    return letters;
  }

  static void pin(clbench::Run& run) { run.baselines = {{"main", "stable"}}; }
  std::string host = "first";
  float least_ns = 1e6;

 private:
  std::mt19937 random_{1};
};

TEST_F(PinnedGate, AStepInTheRatioAlarmsOnceWhateverTheHostDoes) {
  EXPECT_EQ(pinned_mornings({0.7, 0.7, 0.7}), "...");
  host = "second";
  EXPECT_EQ(pinned_mornings({0.77, 0.77, 0.77, 0.77, 0.77, 0.86, 0.96, 0.96, 0.7, 0.7}),
            "a....aa...");
  const auto steps = analysis::history(store, {}).steps;
  EXPECT_THAT(verdicts_of(steps),
              ElementsAre("x/1 faster", "x/1 slower", "x/1 slower", "x/1 slower"));
  EXPECT_EQ(steps.back().first, RunId{4});
  EXPECT_NEAR(steps.back().after_ns / steps.back().before_ns, 1.1, 0.02);
}

TEST_F(PinnedGate, ARatioIsNamedWhenItIsSetAndWhileItIsSlow) {
  const analysis::BaselineRatio first = pinned(1.6).ratios.at(0);
  EXPECT_TRUE(first.first && first.slower);
  EXPECT_NEAR(first.estimate.ratio, 1.6, 0.05);
  const analysis::Gate second = pinned(1.6);
  EXPECT_TRUE(second.passed() && second.ratios.at(0).slower && !second.ratios.at(0).first);
  EXPECT_THAT(pinned(1).ratios, IsEmpty());
}

TEST_F(PinnedGate, ASpikeIsNotAccepted) {
  EXPECT_EQ(pinned_mornings({1, 1, 0.8, 1, 1, 1.2, 1, 1.2}), ".....a.a");
}

TEST_F(PinnedGate, AFewHundredNanosecondsAreNoStep) {
  least_ns = 200;
  EXPECT_EQ(pinned_mornings({1, 1, 1.5, 1.5, 1.5, 30}), ".....a");
  EXPECT_THAT(analysis::history(store, {}).steps, IsEmpty());
}

TEST_F(PinnedGate, ACreepAddsUp) {
  std::vector<float> ratios(40);
  for (std::size_t i = 0; i < ratios.size(); ++i) ratios[i] = 1 + 0.004F * static_cast<float>(i);
  EXPECT_THAT(pinned_mornings(ratios), ::testing::HasSubstr("a"));
}

TEST_F(PinnedGate, OnlyAGateAcceptsAStep) {
  pinned_mornings({1, 1});
  gated = false;
  EXPECT_EQ(pinned_mornings({1.1, 1.1, 1.1, 1.1}), "aaaa");
}

TEST_F(PinnedGate, ABaselineThatChangesOrIsMissingIsSaidSo) {
  using ::testing::Contains;
  using ::testing::HasSubstr;
  pinned_mornings({1, 1});
  const analysis::Gate changed = pinned(1.02, "2");
  EXPECT_TRUE(changed.passed());
  EXPECT_THAT(changed.comparison.warnings, Contains(HasSubstr("baseline stable has changed")));
  const analysis::Gate lone = analysis::gate(
      store, night({sample_unloaded("x/1", "stable"), steady("x/1", "main")}, pin), options);
  EXPECT_THAT(lone.comparison.warnings, Contains(HasSubstr("baseline stable is missing")));
}

}  // namespace clbench::testing
