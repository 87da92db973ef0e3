#include "harness/investigate/diagnose/conclusion.hpp"

#include <gmock/gmock.h>

#include <memory>

namespace clbench::testing {
namespace {

using diagnose::conclude;
using diagnose::Evidence;
using diagnose::Party;

Result row(const std::string& platform, Status status, const std::string& detail = "") {
  return {.case_id = "recording/a/1-k",
          .target = std::make_shared<Target>(
              Target{.driver = {.name = platform, .version = "1", .platform = platform}}),
          .status = status,
          .detail = detail};
}

/// The program was recorded on the platform "own".
Evidence replayed(std::vector<Result> results) {
  return {.recorded = recording::Summary{.device = {.platform = "own", .driver_version = "1"}},
          .results = std::move(results),
          .is_complete = true};
}

TEST(Conclusion, OnlyTheDriverThatTheProgramUsedIsBlamed) {
  const auto own = conclude(replayed({row("other", Status::pass), row("own", Status::wrong)}));
  EXPECT_EQ(own.party, Party::driver);
  EXPECT_EQ(own.blamed, 1U);
  EXPECT_EQ(own.reasons.back(), "It passes on other 1.");
  const auto other = conclude(replayed({row("other", Status::crash), row("own", Status::pass)}));
  EXPECT_EQ(other.party, Party::none);
  EXPECT_THAT(other.reasons.back(), ::testing::HasSubstr("would fail on another driver"));
  EXPECT_EQ(conclude(replayed({row("other", Status::wrong)})).party, Party::undecided);
}

TEST(Conclusion, TheProgramsOwnBugComesFirstButOnlyIfItIsCertain) {
  const Result crash = row("own", Status::crash);
  EXPECT_EQ(conclude(replayed({crash, row("own", Status::error, "the program's bug: x")})).party,
            Party::program);
  const Result likely = row("own", Status::error, "probably the program's bug, as it fails: x");
  EXPECT_EQ(conclude(replayed({likely, row("own", Status::pass)})).party, Party::undecided);
  Evidence misused = replayed({crash});
  misused.misuses = {"call 3 releases an event twice"};
  EXPECT_EQ(conclude(misused).party, Party::program);
}

TEST(Conclusion, AMistakeThatOnlyAnotherDriverRefusesIsMerelyMentioned) {
  const Result refused = row("other", Status::error, "the program's bug: it lacks a cast");
  EXPECT_EQ(conclude(replayed({refused, row("own", Status::wrong)})).party, Party::driver);
  const auto forgiven = conclude(replayed({refused, row("own", Status::pass)}));
  EXPECT_EQ(forgiven.party, Party::none);
  EXPECT_THAT(forgiven.reasons.back(), ::testing::HasSubstr("it lacks a cast"));
  EXPECT_EQ(conclude(replayed({refused})).party, Party::program);
}

TEST(Conclusion, ASourceThatNothingBuildsIsADoubtOnlyIfTheProgramFails) {
  Evidence evidence = replayed(
      {row("own", Status::pass),
       row("own", Status::error, "probably the program's bug, as it fails on every platform")});
  evidence.results[1].case_id = "recording/a/build-3";
  EXPECT_EQ(conclude(evidence).party, Party::none);
  EXPECT_THAT(conclude(evidence).reasons.back(), ::testing::HasSubstr("goes on without"));
  evidence.recorded->failure = Failure{.status = Status::wrong};
  EXPECT_THAT(conclude(evidence).reasons.front(), ::testing::HasSubstr("is in doubt"));
}

TEST(Conclusion, RightCallsDoNotVouchForWhatKernelsCompute) {
  Evidence evidence = replayed({row("own", Status::pass)});
  evidence.results[0].case_id = "recording/a/calls";
  EXPECT_EQ(conclude(evidence).party, Party::none);
  evidence.recorded->kernels["k"].launches = 2;
  EXPECT_THAT(conclude(evidence).reasons[0], ::testing::HasSubstr("none of its launches"));
  evidence.recorded->kernels["k"].recorded = 1;
  evidence.results.push_back(row("own", Status::unchecked));
  EXPECT_EQ(conclude(evidence).party, Party::undecided);
  evidence.results.back().status = Status::pass;
  EXPECT_EQ(conclude(evidence).party, Party::none);
  EXPECT_EQ(conclude(evidence).reasons.back(), "The recording holds 1 of its 2 launches.");
}

TEST(Conclusion, OtherDriversRunTheCaseThatFailsOrElseThoseInDoubt) {
  Evidence evidence = replayed({row("own", Status::pass), row("own", Status::unchecked),
                                row("own", Status::pass, "2 of 9 work-groups were checked"),
                                row("other", Status::wrong)});
  for (std::size_t i = 0; i < evidence.results.size(); ++i)
    evidence.results[i].case_id = std::to_string(i);
  EXPECT_THAT(diagnose::cases_to_compare(evidence), ::testing::ElementsAre("1", "2"));
  evidence.results[2].status = Status::crash;
  EXPECT_THAT(diagnose::cases_to_compare(evidence), ::testing::ElementsAre("2"));
}

TEST(Conclusion, AnInvalidCallOrAMissedHeaderCountsOnlyIfTheProgramFailed) {
  Evidence invalid = replayed({row("own", Status::pass)});
  Evidence header = invalid;
  invalid.invalid_calls = {"call 3 asks for no bytes"};
  header.unfound_header = "dé/v.h";
  header.results[0].case_id = "recording/a/build-1";
  EXPECT_EQ(conclude(invalid).party, Party::none);
  EXPECT_EQ(conclude(header).party, Party::none);
  invalid.recorded->failure = header.recorded->failure = Failure{.status = Status::wrong};
  EXPECT_EQ(conclude(invalid).party, Party::program);
  EXPECT_EQ(conclude(header).party, Party::driver);
}

TEST(Conclusion, NoFaultIsClaimedOnlyOfAWholeAndCheckedRun) {
  const Evidence sound = replayed({row("own", Status::pass)});
  ASSERT_EQ(conclude(sound).party, Party::none);
  std::vector<Evidence> doubtful(6, sound);
  doubtful[0].is_complete = false;
  doubtful[1].recorded->failure = Failure{.status = Status::wrong};
  doubtful[2].plain_failure = "died of SIGSEGV";
  doubtful[3].results = {row("own", Status::unchecked)};
  doubtful[4].results.push_back(row("own", Status::differs));
  doubtful[5].recorded.reset();
  for (const Evidence& evidence : doubtful) {
    EXPECT_EQ(conclude(evidence).party, Party::undecided) << &evidence - doubtful.data();
    EXPECT_EQ(conclude(evidence).advice.size(), 1U);
  }
}

TEST(Conclusion, RunningOnTheCpuIsTheSetUpsFaultOnlyIfItsGpuIsUnusable) {
  Evidence evidence = replayed({row("own", Status::pass)});
  evidence.setup = {{.kind = "cpu-fallback"}};
  EXPECT_EQ(conclude(evidence).party, Party::none);
  evidence.gpu_is_unusable = true;
  EXPECT_EQ(conclude(evidence).party, Party::setup);
}

}  // namespace
}  // namespace clbench::testing
