#include "support/error.hpp"
#include "tests/results/analysis/nights.hpp"

namespace clbench::testing {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Compare : public Nights {
 protected:
  analysis::SideComparison of(const std::string& a, const std::string& b,
                              std::set<analysis::Reason> ignored = {}) {
    return analysis::compare(store, a, b, {.ignored = std::move(ignored)});
  }
  analysis::CaseComparison only(const std::string& a, const std::string& b,
                                std::set<analysis::Reason> ignored = {}) {
    const analysis::SideComparison comparison = of(a, b, std::move(ignored));
    EXPECT_EQ(comparison.cases.size(), 1);
    return comparison.cases.at(0);
  }
  std::string refusal(const std::string& a, const std::string& b) {
    try {
      of(a, b);
    } catch (const InputError& error) {
      return error.what();
    }
    return "accepted";
  }
};

TEST_F(Compare, NamesEveryChangeOfStatusWorstFirst) {
  night({steady("c/1", "d"), steady("c/2", "d"), crashed("c/3", "d"), crashed("c/4", "d"),
         crashed("c/5", "d"), with_status(Status::skip, "c/6", "d"), steady("c/8", "d"),
         steady("c/9", "d"), steady("c/dropped", "d")});
  night(
      {crashed("c/1", "d"), with_status(Status::skip, "c/2", "d"), steady("c/3", "d"),
       crashed("c/4", "d"), crashed("c/5", "d", "schedule"), with_status(Status::skip, "c/6", "d"),
       crashed("c/7", "d"), with_status(Status::not_run, "c/8", "d")},
      [](clbench::Run& run) { run.requests[0].cases.emplace_back("c/9"); });
  const analysis::SideComparison comparison = of("@1", "@2");
  EXPECT_THAT(
      verdicts_of(comparison.cases),
      ElementsAre("c/1 broke", "c/2 broke", "c/5 fails_differently", "c/8 missing", "c/9 missing",
                  "c/3 fixed", "c/4 still_failing", "c/7 added", "c/6 same"));
  EXPECT_THAT(comparison.warnings, ElementsAre(HasSubstr("not asked to run 1")));
}

TEST_F(Compare, AFailureThatIsNowSkippedIsNotFixed) {
  night({crashed("x/1", "d")});
  night({with_status(Status::skip, "x/1", "d")});
  EXPECT_EQ(only("@1", "@2").change, analysis::Change::still_failing);
}

TEST_F(Compare, TurnsShowTenPercentAndGiveFamilyMeans) {
  const auto turn = [](const char* id, const char* driver, float ns) {
    return steady(id, driver, ns, Pairing::turns);
  };
  night({turn("x/1", "a", 1e6), turn("x/1", "b", 1.1e6), turn("x/2", "a", 1e6),
         turn("x/2", "b", 1.01e6), turn("y/1", "a", 1e6), turn("y/1", "b", 0.5e6)});
  const analysis::SideComparison comparison = of("a", "b");
  EXPECT_TRUE(comparison.paired);
  EXPECT_THAT(verdicts_of(comparison.cases), ElementsAre("x/1 slower", "y/1 faster", "x/2 same"));
  ASSERT_EQ(comparison.families.size(), 2);
  EXPECT_NEAR(comparison.families[0].ratio, std::sqrt(1.1 * 1.01), 1e-5);
  EXPECT_THAT(verdicts_of(of("b@1", "a=1.0").cases),
              ElementsAre("y/1 slower", "x/1 faster", "x/2 same"));
}

TEST_F(Compare, SaysHowManyRoundsWouldSettleANoisyPair) {
  Result noisy = steady("x/1", "b", 1e6, Pairing::turns);
  for (std::size_t round = 0; round < 10; round += 2)
    noisy.timing->rounds[round].assign(3, 0.94e6F);
  night({steady("x/1", "a", 1e6, Pairing::turns), noisy});
  EXPECT_EQ(only("a", "b").change, analysis::Change::inconclusive);
  EXPECT_THAT(only("a", "b").explanation, HasSubstr("--rounds 240"));
}

TEST_F(Compare, SeparateRunsUseTheFloorUntilThereIsHistory) {
  night({steady("x/1", "d")});
  night({steady("x/1", "d", 1.2e6)});
  night({steady("x/1", "d", 2e6)});
  EXPECT_EQ(only("@1", "@2").change, analysis::Change::inconclusive);
  EXPECT_EQ(only("@1", "@2").reason, analysis::Reason::floor);
  EXPECT_EQ(only("@1", "@3").change, analysis::Change::slower);
  EXPECT_FALSE(of("@1", "@3").paired);

  nights(10, {steady("x/2", "d")});
  night({steady("x/2", "d", 1.2e6)});
  EXPECT_EQ(only("@13", "@14").change, analysis::Change::slower);
  EXPECT_EQ(only("@13", "@14").reason, analysis::Reason::history);
  EXPECT_EQ(only("@12", "@13").change, analysis::Change::same);
}

TEST_F(Compare, ASlowHostIsNotASlowDriver) {
  night({steady("x/1", "d")});
  Result slow = steady("x/1", "d", 2e6);
  slow.timing->yardstick_ns *= 2;
  night({slow}, [](clbench::Run& run) { run.conditions["throttle_events"] = "3"; });
  EXPECT_EQ(only("@1", "@2").change, analysis::Change::inconclusive);
  EXPECT_EQ(only("@1", "@2").reason, analysis::Reason::host_speed);
  EXPECT_THAT(of("@1", "@2").warnings, ElementsAre(HasSubstr("run 2 was throttled")));
}

TEST_F(Compare, EachObstacleMakesTimesIncomparableUntilIgnored) {
  const Result slow = steady("x/1", "d", 3e6);
  Result edited = slow;
  edited.fingerprint = "other";
  Result by_host_clock = slow;
  by_host_clock.timing->clock = Clock::host;
  night({steady("x/1", "d")});
  for (const auto& [reason, result] :
       {std::pair(analysis::Reason::host,
                  retargeted(slow, [](Target& target) { target.host.name = "other"; })),
        std::pair(analysis::Reason::device,
                  retargeted(slow, [](Target& target) { target.device.type = "gpu"; })),
        std::pair(analysis::Reason::fingerprint, edited),
        std::pair(analysis::Reason::clock, by_host_clock)}) {
    const std::string run = "@" + std::to_string(static_cast<int>(night({result})));
    EXPECT_EQ(only("@1", run).change, analysis::Change::incomparable);
    EXPECT_EQ(only("@1", run).reason, reason);
    EXPECT_EQ(only("@1", run, {reason}).change, analysis::Change::slower);
  }
}

TEST_F(Compare, MatchesDevicesByKindNotByNameOrPlace) {
  const auto on = [](const char* type, int index, const char* name, float ns) {
    return retargeted(steady("x/1", "d", ns), [&](Target& target) {
      target.device = {index, name, type, type};
    });
  };
  night({on("cpu", 0, "pthread", 1e6)});
  night({on("gpu", 0, "new", 1e4), on("cpu", 1, "cpu", 3e6)});
  const analysis::SideComparison comparison = of("@1", "@2");
  EXPECT_THAT(verdicts_of(comparison.cases), ElementsAre("x/1 slower", "x/1 added"));
  EXPECT_THAT(comparison.differences,
              ElementsAre(analysis::Difference{"d", "device name", "pthread", "cpu"}));
}

TEST_F(Compare, AVersionPoolsItsRuns) {
  for (const float ns : {1e6F, 1.02e6F, 3e6F, 0.98e6F, 1e6F})
    night({of_version(steady("x/1", "d", ns), "3.1+debian")});
  nights(5, {of_version(steady("x/1", "d", 2.5e6), "3.10")});
  const analysis::SideComparison comparison = of("d=3.1", "d=3.10");
  EXPECT_EQ(comparison.a.runs.size(), 5);
  EXPECT_NEAR(comparison.cases.at(0).estimate.value().ratio, 2.5, 1e-3);
  EXPECT_THAT(comparison.differences,
              Contains(analysis::Difference{"d", "driver version", "3.1+debian", "3.10"}));
  EXPECT_THAT(refusal("d=3", "d"), HasSubstr("more than one version"));
}

TEST_F(Compare, OldResultsDoNotStandInForALostDriverOrShard) {
  night({steady("x/1", "a"), steady("x/1", "b"), steady("x/2", "a"), steady("x/2", "b")});
  night({sample_unloaded("x/1", "b"), sample_unloaded("x/2", "b")});
  EXPECT_THAT(verdicts_of(of("a", "b").cases), ElementsAre("x/1 missing", "x/2 missing"));
  night({steady("x/1", "b")}, [](clbench::Run& run) {
    run.requests[0].cases.emplace_back("x/2");
    run.shard = {1, 2};
  });
  EXPECT_THAT(verdicts_of(of("a", "b").cases), ElementsAre("x/2 missing", "x/1 inconclusive"));
  EXPECT_THAT(of("a", "b").warnings, Contains("run 3 lacks shard 2 of 2"));
}

TEST_F(Compare, BuildTimeIsReportedApartAndNeverRegresses) {
  std::vector<Result> results;
  for (const char* id : {"x/1", "x/2", "x/3", "x/4"}) {
    results.emplace_back(steady(id, "a", 1e6, Pairing::turns)).build_ns = 1e9;
    results.emplace_back(steady(id, "b", 1e6, Pairing::turns)).build_ns = 3e9;
  }
  night(results);
  const analysis::SideComparison comparison = of("a", "b");
  EXPECT_EQ(comparison.builds.at(0).change, analysis::Change::slower);
  EXPECT_EQ(comparison.builds.at(0).b_ns, 12e9);
  EXPECT_FALSE(comparison.regressed());
}

TEST_F(Compare, RefusesSidesThatNameNothing) {
  night({steady("x/1", "pocl")}, [](clbench::Run& run) { run.label = "before"; });
  night({steady("x/1", "intel")});
  EXPECT_THAT(refusal("pcol", "intel"), HasSubstr("did you mean 'pocl'"));
  EXPECT_THAT(refusal("before", "intel"), HasSubstr("write @before"));
  EXPECT_THAT(refusal("pocl=9", "intel"), HasSubstr("has run as: 1.0"));
  EXPECT_THAT(refusal("pocl@2", "intel"), HasSubstr("run 2 did not run"));
  EXPECT_THAT(refusal("@7", "intel"), HasSubstr("no run has"));
  EXPECT_THAT(refusal("@before", "@2"), HasSubstr("no driver in common"));
  EXPECT_THAT(refusal("@", "@2"), HasSubstr("a side is"));
}

}  // namespace clbench::testing
