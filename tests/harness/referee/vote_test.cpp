#include "harness/judge/reference/vote.hpp"

#include <gmock/gmock.h>

namespace clbench::referee {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using enum Verdict::Kind;

DriverEvidence unsimulated(const std::string& platform, std::size_t result) {
  return {.name = platform,
          .platform = platform,
          .has_outputs = true,
          .why_not_simulated = "no Oclgrind",
          .result = result};
}

DriverEvidence assessed(const std::string& platform, Assessment::Kind kind,
                        std::size_t result = 0) {
  return {.name = platform,
          .platform = platform,
          .has_outputs = true,
          .assessment = Assessment{kind, "why"},
          .result = result};
}

DriverEvidence right(const std::string& platform) {
  return assessed(platform, Assessment::Kind::allowed);
}
DriverEvidence wrong(const std::string& platform) {
  return assessed(platform, Assessment::Kind::wrong, 1);
}

DriverEvidence failing(const std::string& platform, Status status, Phase phase,
                       const std::string& why_not_simulated = "") {
  return {.name = platform,
          .platform = platform,
          .failure = Failure{.status = status, .activity = {phase}},
          .why_not_simulated = why_not_simulated};
}

DriverEvidence as_recording(DriverEvidence run) {
  run.is_recording = true;
  run.assessment.reset();
  return run;
}

std::vector<Verdict::Kind> kinds(const Evidence& evidence) {
  std::vector<Verdict::Kind> all;
  for (const Verdict& verdict : decide(evidence).verdicts) all.push_back(verdict.kind);
  return all;
}

TEST(Vote, OclgrindAloneDecidesEvenAgainstTheFaultyDriversOwnRecording) {
  const Evidence evidence{.runs = {wrong("a"), as_recording(wrong("a"))}, .is_complete = true};
  EXPECT_EQ(kinds(evidence).front(), by_reference);
  EXPECT_EQ(decide(evidence).referee, "oclgrind");
}

TEST(Vote, TwoPlatformsOverruleOclgrindUnlessAThirdSidesWithIt) {
  const Evidence overruled{.runs = {wrong("a"), wrong("b")}, .is_complete = true};
  EXPECT_THAT(kinds(overruled), ElementsAre(by_majority, by_majority));
  EXPECT_EQ(decide(overruled).referee, "drivers");
  EXPECT_THAT(kinds({.runs = {wrong("a"), wrong("b"), right("c")}, .is_complete = true}),
              ElementsAre(by_reference, by_reference, by_reference));
}

TEST(Vote, BuildsOfOneDriverDoNotCheckEachOther) {
  EXPECT_THAT(kinds({.runs = {unsimulated("a", 0), unsimulated("a", 0),
                              as_recording(unsimulated("a", 0))}}),
              ::testing::Each(unchecked));
  const Evidence recorded_elsewhere{
      .runs = {unsimulated("a", 0), as_recording(unsimulated("b", 0))}};
  EXPECT_EQ(kinds(recorded_elsewhere).front(), by_majority);
  EXPECT_EQ(decide(recorded_elsewhere).referee, "recording");
}

TEST(Vote, AMajorityBlamesOnlyWhereRightDriversGiveTheSameBits) {
  Evidence evidence{.runs = {unsimulated("a", 0), unsimulated("b", 0), unsimulated("c", 2)},
                    .is_exact = true};
  EXPECT_THAT(kinds(evidence), ::testing::Each(by_majority));
  EXPECT_EQ(decide(evidence).verdicts[2].majority, 0);
  evidence.is_exact = false;
  EXPECT_THAT(kinds(evidence), ElementsAre(by_majority, by_majority, differs));
  EXPECT_THAT(kinds({.runs = {unsimulated("a", 0), unsimulated("b", 1)}, .is_exact = true}),
              ElementsAre(differs, differs));
}

TEST(Vote, ASampleBlamesOnlyIfNoOtherGroupCanHaveWrittenThere) {
  EXPECT_THAT(kinds({.runs = {wrong("a")}}), ElementsAre(differs));
  EXPECT_THAT(kinds({.runs = {wrong("a")}, .writes_regularly = true}), ElementsAre(by_reference));
  EXPECT_THAT(kinds({.runs = {wrong("a"), right("b")}}), ElementsAre(by_reference, by_reference));
}

TEST(Vote, ADifferenceOutsideTheSampleIsNoPass) {
  Evidence evidence{.runs = {right("a"), assessed("b", Assessment::Kind::allowed, 1)}};
  EXPECT_THAT(kinds(evidence), ElementsAre(by_reference, by_reference));
  for (DriverEvidence& run : evidence.runs) run.has_unsampled_difference = true;
  EXPECT_THAT(kinds(evidence), ElementsAre(differs, differs));
}

TEST(Vote, WhatTheReferenceLeavesOpenBlamesNoDriver) {
  DriverEvidence open = right("c");
  open.why_unchecked = "atomics";
  open.has_open_values = true;
  const Evidence evidence{.runs = {assessed("a", Assessment::Kind::undefined, 1),
                                   assessed("b", Assessment::Kind::undecided, 2), open},
                          .is_complete = true};
  EXPECT_THAT(kinds(evidence), ElementsAre(not_its_fault, differs, unchecked));
  EXPECT_THAT(decide(evidence).verdicts[0].reason, HasSubstr("the program's bug: why"));
}

TEST(Vote, ACrashInAKernelNeedsOclgrindOrAnotherPlatformToVouchForTheKernel) {
  const DriverEvidence unvouched = failing("a", Status::crash, Phase::launch, "no Oclgrind");
  EXPECT_THAT(kinds({.runs = {failing("a", Status::crash, Phase::launch)}, .is_complete = true}),
              ElementsAre(by_reference));
  EXPECT_THAT(kinds({.runs = {failing("a", Status::crash, Phase::launch)}}),
              ElementsAre(not_its_fault));
  EXPECT_THAT(kinds({.runs = {unvouched}}), ElementsAre(not_its_fault));
  EXPECT_NE(kinds({.runs = {unvouched, unsimulated("b", 1)}}).front(), not_its_fault);
  EXPECT_NE(kinds({.runs = {failing("a", Status::crash, Phase::build, "no Oclgrind")}}).front(),
            not_its_fault);
}

TEST(Vote, OclgrindsCompilerCountsAmongThePlatformsThatAllRefuseASource) {
  const DriverEvidence alone = failing("a", Status::build_error, Phase::build, "not built");
  DriverEvidence with_oclgrind = alone;
  with_oclgrind.is_refused_by_simulator = true;
  EXPECT_NE(kinds({.runs = {alone}}).front(), not_its_fault);
  const Verdict verdict = decide({.runs = {with_oclgrind}}).verdicts[0];
  EXPECT_EQ(verdict.kind, not_its_fault);
  EXPECT_THAT(verdict.reason, HasSubstr("fails on every platform (Oclgrind, a)"));
  const DriverEvidence builds = failing("b", Status::crash, Phase::launch, "not built");
  EXPECT_NE(kinds({.runs = {with_oclgrind, builds}}).front(), not_its_fault);
  with_oclgrind.failure->status = Status::crash;
  EXPECT_NE(kinds({.runs = {with_oclgrind}}).front(), not_its_fault) << "its compiler crashed";
}

TEST(Vote, ARefusalCountsOnlyIfTheSourceIsKnownToBePortable) {
  Evidence evidence{
      .runs = {failing("a", Status::build_error, Phase::build), right("b"), right("c")},
      .is_complete = true};
  EXPECT_TRUE(decide(evidence).verdicts[0].may_refuse);
  evidence.runs[0].is_portable = true;
  EXPECT_FALSE(decide(evidence).verdicts[0].may_refuse);
  EXPECT_FALSE(
      decide({.runs = {failing("a", Status::build_error, Phase::build), as_recording(right("a"))}})
          .verdicts[0]
          .may_refuse);
}

}  // namespace
}  // namespace clbench::referee
