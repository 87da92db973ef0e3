#include "tests/results/analysis/nights.hpp"

namespace clbench::testing {

using ::testing::ElementsAre;

using HistoryOfRuns = Nights;

TEST_F(HistoryOfRuns, NamesTheFirstRunOfAStepAndWhatChangedThere) {
  nights(8, {steady("x/1", "d"), steady("x/2", "d")});
  night({steady("x/1", "d"), steady("x/2", "d", 5e6)});
  nights(5, {of_version(steady("x/1", "d", 1.5e6), "2.0"), of_version(steady("x/2", "d"), "2.0")});
  const analysis::History found = analysis::history(store, {});
  ASSERT_THAT(verdicts_of(found.steps), ElementsAre("x/1 slower"));
  EXPECT_EQ(found.steps[0].first, RunId{10});
  EXPECT_EQ(found.steps[0].after_ns, 1.5e6);
  EXPECT_THAT(found.steps[0].causes,
              ElementsAre(analysis::Difference{"d", "driver version", "1.0", "2.0"}));
  EXPECT_TRUE(analysis::history(store, {.cases = {"*/2"}}).steps.empty());
}

TEST_F(HistoryOfRuns, NamesANewHostKernelOrClbench) {
  nights(8, {steady("x/1", "d")});
  Result moved =
      retargeted(steady("x/1", "d", 2e6), [](Target& target) { target.host.name = "new"; });
  moved.fingerprint = "edited";
  night({moved}, [](clbench::Run& run) { run.clbench_version = "99"; });
  nights(3, {moved});
  const analysis::History found = analysis::history(store, {});
  std::vector<std::string> causes;
  for (const analysis::Difference& cause : found.steps.at(0).causes) causes.push_back(cause.what);
  EXPECT_THAT(causes, ElementsAre("host", "kernel fingerprint", "clbench"));
}

TEST_F(HistoryOfRuns, FindsLastingStatusesAndIgnoresAFlake) {
  nights(3, {steady("x/1", "d")});
  night({crashed("x/1", "d")});
  nights(3, {steady("x/1", "d")});
  nights(8, {crashed("x/1", "d")});
  nights(8, {crashed("x/1", "d", "schedule")});
  nights(8, {steady("x/1", "d")});
  const analysis::History found = analysis::history(store, {});
  ASSERT_THAT(verdicts_of(found.steps),
              ElementsAre("x/1 fixed", "x/1 fails_differently", "x/1 broke"));
  EXPECT_EQ(found.steps[2].first, RunId{8});
}

TEST_F(HistoryOfRuns, AFlakyCaseHasNoSteps) {
  for (const char status : std::string("ppfpfppfffpfpppffffpp"))
    night({status == 'p' ? steady("x/1", "d") : crashed("x/1", "d")});
  EXPECT_TRUE(analysis::history(store, {}).steps.empty());
}

}  // namespace clbench::testing
