// The rules for a flaky failure and for "the same bug", which need no driver.

#include "harness/investigate/reproduce/bug.hpp"
#include "harness/investigate/workaround/changed_runner.hpp"
#include "harness/investigate/workaround/search.hpp"
#include "harness/investigate/workaround/switches.hpp"
#include "results/record_json.hpp"

#include <gmock/gmock.h>

namespace clbench::reproduce {
namespace {

using jobs::Repetition;

TEST(Repetition, ARarerFailureGetsMoreAttemptsUpToALimit) {
  EXPECT_EQ(jobs::repetition_to_decide({1, 1}), (Repetition{1, 3}));
  EXPECT_EQ(jobs::repetition_to_decide({2, 4}), (Repetition{1, 8}));
  EXPECT_EQ(jobs::repetition_to_decide({1, 4}), (Repetition{1, 19}));
  EXPECT_EQ(jobs::repetition_to_decide({1, 1000}), (Repetition{1, 60}));
  EXPECT_EQ(jobs::repetition_to_screen({4, 4}), (Repetition{1, 1}));
  EXPECT_EQ(jobs::repetition_to_screen({3, 12}), (Repetition{2, 16}));
}

TEST(Repetition, CallsThatHangAreTriedLeast) {
  EXPECT_EQ(jobs::repetition_to_screen_calls({1, 9}, Status::wrong), (Repetition{2, 40}));
  EXPECT_EQ(jobs::repetition_to_screen_calls({2, 2}, Status::wrong), Repetition{});
  EXPECT_EQ(jobs::repetition_to_screen_calls({1, 9}, Status::timeout), Repetition{});
  EXPECT_EQ(jobs::repetition_to_measure_calls(4, Status::crash), (Repetition{4, 80}));
  EXPECT_EQ(jobs::repetition_to_measure_calls(4, Status::timeout), (Repetition{1, 2}));
}

/// Plays attempts from letters: b for the bug, p for a pass, c for another crash, h for a hang and
/// s for a skip.
std::pair<Answer, int> played(Repetition repetition, std::string_view script) {
  const Reproduction found = repeat(repetition, [&]() -> Attempt {
    const char letter = script.at(0);
    script.remove_prefix(1);
    if (letter == 'p') return {};
    const Status status = letter == 'h'   ? Status::timeout
                          : letter == 's' ? Status::skip
                                          : Status::crash;
    return {letter == 'b' ? Answer::yes : Answer::unknown, Failure{.status = status}};
  });
  return {found.answer, found.attempts};
}

TEST(Reproduces, IsNoOnlyIfEveryAttemptPassed) {
  EXPECT_EQ(played({1, 3}, "ppp"), std::pair(Answer::no, 3));
  EXPECT_EQ(played({1, 3}, "pb"), std::pair(Answer::yes, 2));
  EXPECT_EQ(played({1, 3}, "cb"), std::pair(Answer::yes, 2));
  EXPECT_EQ(played({1, 3}, "pcp"), std::pair(Answer::unknown, 3));
  EXPECT_EQ(played({2, 3}, "bpp"), std::pair(Answer::unknown, 3));
}

TEST(Reproduces, GivesUpOnASkipAtOnceAndOnOtherHangsSoon) {
  EXPECT_EQ(played({1, 9}, "s"), std::pair(Answer::unknown, 1));
  EXPECT_EQ(played({1, 9}, "hh"), std::pair(Answer::unknown, 2));
}

Failure stripped_crash(const std::string& build, std::uint64_t offset,
                       const std::string& signal = "SIGSEGV",
                       const std::string& library = "/lib/libdriver.so.1") {
  return {.status = Status::crash,
          .activity = {Phase::build, "clBuildProgram"},
          .signal = signal,
          .threads = {{.running = true, .frames = {{library, build, offset}}}}};
}

TEST(SameBug, AnOffsetCountsOnlyWithinOneBuildOfAStrippedLibrary) {
  const Bug bug{stripped_crash("aa", 0x100), "kernel/k"};
  EXPECT_TRUE(is_same_bug(bug, stripped_crash("aa", 0x100)));
  EXPECT_FALSE(is_same_bug(bug, stripped_crash("aa", 0x200)));
  EXPECT_TRUE(is_same_bug(bug, stripped_crash("bb", 0x200)));
  EXPECT_FALSE(is_same_bug(bug, stripped_crash("bb", 0x200, "SIGABRT")));
  EXPECT_FALSE(is_same_bug(bug, stripped_crash("bb", 0x200, "SIGSEGV", "/lib/libother.so")));
}

Failure wrong_in(const std::string& kernel, WrongKind kind) {
  return {.status = Status::wrong,
          .activity = {.phase = Phase::check, .kernel = kernel},
          .mismatch = Mismatch{.kind = kind, .kernel = kernel}};
}

TEST(SameBug, AKernelMayBeRenamedButAnOverrunIsNoWrongValue) {
  const Bug bug{wrong_in("compute", WrongKind::value), "kernel/k"};
  EXPECT_TRUE(is_same_bug(bug, wrong_in("k", WrongKind::unwritten)));
  EXPECT_FALSE(is_same_bug(bug, wrong_in("compute", WrongKind::guard_after)));
  EXPECT_FALSE(is_same_bug(bug, {.status = Status::error}));
}

TEST(SameBug, OnlyItsOwnTestOfASuiteCounts) {
  const Failure failure{.status = Status::wrong, .detail = "1 != 2", .test = "a/b"};
  const Bug bug{failure, "command/suite/a/b"};
  const auto answer = [&](std::vector<jobs::Part> parts) {
    return attempt_of(bug, {.job = std::make_shared<jobs::Job>(jobs::Job{Command{}}),
                            .parts = std::move(parts)})
        .answer;
  };
  EXPECT_EQ(answer({{"a/b", failure}}), Answer::yes);
  EXPECT_EQ(answer({{"other", failure}, {"a/b"}}), Answer::no);
  EXPECT_EQ(answer({{"other"}}), Answer::unknown);
}

TEST(Cure, IsStoredAsDataAndReadFromAReleasedName) {
  const auto cure_in = [](const Json& stored) {
    return Json{{"cure", stored}}.get<Failure>().cure;
  };
  for (const Cure& cure : {Cure{}, Cure{.setting = "A=0"}, Cure{.construct = "early returns"}}) {
    EXPECT_EQ(cure_in(Json(Failure{.cure = cure})["cure"]), cure);
    EXPECT_EQ(cure_in(cure_name(cure)), cure);
  }
  EXPECT_EQ(cure_in("passes without shifts"), (Cure{.construct = "shifts"}));
  EXPECT_EQ(cure_in(""), std::nullopt);
}

std::vector<Properties> variables_for(const std::string& version) {
  std::vector<Properties> all;
  for (const Workaround& one : workaround::changes_for(
           Command{}, {.version = version, .platform = "Portable Computing Language"}))
    all.push_back(one.env);
  return all;
}

TEST(Switches, AVariableThatChangesCodeTurnsTheKernelCacheOff) {
  EXPECT_THAT(variables_for("7.1"),
              ::testing::IsSupersetOf(
                  {Properties{{"POCL_KERNEL_CACHE", "0"}, {"POCL_PREGION_VALUE_REMAT", "0"}},
                   Properties{{"POCL_MAX_PTHREAD_COUNT", "1"}}}));
}

TEST(Switches, NoneIsAlreadyTheDefault) {
  const auto sets = [](const char* value) {
    return ::testing::Contains(
        ::testing::Contains(::testing::Pair("POCL_FORCE_PARALLEL_OUTER_LOOP", value)));
  };
  EXPECT_THAT(variables_for("3.1+debian"), ::testing::AllOf(sets("1"), ::testing::Not(sets("0"))));
  EXPECT_THAT(variables_for("7.1"), ::testing::AllOf(sets("0"), ::testing::Not(sets("1"))));
}

TEST(Switches, AChangeReachesTheOptionsAndTheLaunch) {
  const Plan plan = std::get<Plan>(workaround::with_change(
      Plan{.programs = {{"", "-w"}}, .steps = {Launch{.local = {8}}}},
      {.options = "-cl-opt-disable", .local_size = std::vector<std::size_t>{}}));
  EXPECT_EQ(plan.programs[0].options, "-w -cl-opt-disable");
  EXPECT_TRUE(std::get<Launch>(plan.steps[0]).local.empty());
}

}  // namespace
}  // namespace clbench::reproduce
