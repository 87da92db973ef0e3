#include <fmt/format.h>
#include <gmock/gmock.h>
#include <algorithm>
#include <span>
#include <string>
#include <vector>
#include "harness/run/matrix/batch_blame.hpp"
#include "tests/harness/stored.hpp"

namespace clbench::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Batches : public ::testing::Test {
 protected:
  Batches() {
    for (const char* name : {"a", "b", "c"}) write_kernel_test(box, name);
  }

  std::vector<Result> run(const std::string& quirks, const std::string& flags = "") {
    return results_of(box, quirk_driver(quirks) + all_kernel_tests,
                      "--suite user --retries 0 " + flags);
  }

  Sandbox box;
};

TEST_F(Batches, UntimedCasesShareAProcessUnlessTheFlagSaysNot) {
  const auto processes = [&](const std::string& flags) {
    box.write("count", "");
    run(fmt::format("print:clBuildProgram:x,every:1:{}/count", box.path().string()), flags);
    return box.read("count").size();
  };
  EXPECT_EQ(processes(""), 1U);
  EXPECT_EQ(processes("--no-batch"), 3U);
}

TEST_F(Batches, OnlyTheCaseThatFailsAloneIsBlamed) {
  const auto results = run("segv,only:is-b");
  EXPECT_EQ(result_of(results, "kernel/a").status, Status::pass);
  EXPECT_EQ(result_of(results, "kernel/b").status, Status::crash);
  EXPECT_FALSE(result_of(results, "kernel/b").batch_failure);
  EXPECT_EQ(result_of(results, "kernel/c").status, Status::pass);
}

TEST_F(Batches, ADriverThatFailsAnySecondCaseIsBlamedOnTheCaseThatFailed) {
  // Of each three launches in a process, only the first runs.
  const auto results = run("skip-kernels:3", "--case 'kernel/[ab]'");
  const Result& result = result_of(results, "kernel/b");
  EXPECT_EQ(result.status, Status::wrong);
  EXPECT_THAT(result.batch_failure.value().after, ElementsAre("kernel/a"));
  EXPECT_EQ(result_of(results, "kernel/a").status, Status::pass);
  EXPECT_THAT(box.shell("bench show").out, HasSubstr("had run: kernel/a"));
}

TEST_F(Batches, AWrongValueThatNeverComesAgainFailsTheRun) {
  box.write("bench.toml",
            quirk_driver(fmt::format("corrupt,only:is-b,every:99:{}/count", box.path().string())) +
                all_kernel_tests);
  EXPECT_EQ(box.shell("bench run --retries 0 --case 'kernel/[ab]'").status, 1);
  const auto results = stored_results(box);
  EXPECT_EQ(result_of(results, "kernel/a").status, Status::pass);
  const Result& flaky = result_of(results, "kernel/b");
  EXPECT_EQ(flaky.status, Status::wrong);
  EXPECT_EQ(flaky.attempts, 2);
  EXPECT_EQ(flaky.failures.size(), 1U);
}

TEST_F(Batches, AMemoryOverrunThatNeverComesAgainFailsTheRun) {
  // The two cases must need under half of the limit, also with AddressSanitizer.
  const auto results =
      run(fmt::format("eat-memory:clFinish:1800,only:is-b,every:99:{}/count", box.path().string()),
          "--case 'kernel/[ab]' --memory-limit 1600");
  EXPECT_EQ(result_of(results, "kernel/a").status, Status::pass);
  EXPECT_THAT(result_of(results, "kernel/b").detail, HasSubstr("used more than 1600 MB"));
}

TEST_F(Batches, AnEarlierCaseThatIsShownToCauseTheFailureIsBlamed) {
  // Building this one spoils every later launch in its process.
  box.write("a.cl", "kernel void k() {}  // is-a\n");
  const auto results = run("corrupt,only:is-a", "--case 'kernel/[ab]'");
  const Result& cause = result_of(results, "kernel/a");
  EXPECT_EQ(cause.status, Status::wrong);
  EXPECT_THAT(cause.detail, HasSubstr("it makes kernel/b fail"));
  EXPECT_EQ(result_of(results, "kernel/b").status, Status::pass);
  EXPECT_TRUE(result_of(results, "kernel/b").batch_failure);
}

TEST(BatchBlame, FindsTheOneEarlierCaseThatAlwaysCausesTheFailure) {
  constexpr std::size_t failed = 11;
  const auto has = [](std::span<const std::size_t> positions, std::size_t one) {
    return std::ranges::count(positions, one) > 0;
  };
  for (std::size_t cause = 0; cause < failed; ++cause)
    EXPECT_EQ(matrix::causing_case(failed, [&](auto run) { return has(run, cause); }), cause);
  EXPECT_FALSE(matrix::causing_case(failed, [](auto) { return true; }));
  EXPECT_FALSE(matrix::causing_case(failed, [](auto) { return false; }));
  EXPECT_FALSE(matrix::causing_case(failed, [&](auto run) { return has(run, 1) && has(run, 9); }));
  int tries = 0;
  EXPECT_FALSE(matrix::causing_case(failed, [&](auto) { return tries++ % 3 != 0; }));
}

TEST(BatchBlame, WhatSharingCanCauseDoesNotCount) {
  using matrix::counts_despite_passing_alone;
  const Failure aborted{.status = Status::crash, .signal = "SIGABRT"};
  EXPECT_TRUE(counts_despite_passing_alone({.status = Status::wrong}, 8));
  EXPECT_TRUE(counts_despite_passing_alone({.status = Status::crash, .signal = "SIGSEGV"}, 8));
  EXPECT_TRUE(counts_despite_passing_alone(aborted, 1));
  EXPECT_FALSE(counts_despite_passing_alone(aborted, 8));
  for (const Failure& failure : std::vector<Failure>{
           {.status = Status::timeout},
           {.status = Status::crash, .exit_code = 1},
           {.status = Status::crash, .activity = {Phase::release}, .signal = "SIGSEGV"}}) {
    EXPECT_TRUE(counts_despite_passing_alone(failure, 1));
    EXPECT_FALSE(counts_despite_passing_alone(failure, 8));
  }
  for (const Failure& failure : std::vector<Failure>{
           {.status = Status::crash},
           {.status = Status::crash, .activity = {Phase::exit}, .signal = "SIGSEGV"},
           {.status = Status::api_error, .api_error = "CL_OUT_OF_HOST_MEMORY"}})
    EXPECT_FALSE(counts_despite_passing_alone(failure, 1));
}

TEST_F(Batches, ACrashAtExitIsLaidToTheCaseThatCausedIt) {
  write_kernel_test(box, "c", "*out = 1;");
  const auto results = run("segv-at-exit,only:is-a");
  EXPECT_EQ(result_of(results, "kernel/a").status, Status::crash);
  EXPECT_EQ(result_of(results, "kernel/b").status, Status::pass);
  EXPECT_EQ(result_of(results, "kernel/c").status, Status::pass);
}

}  // namespace

}  // namespace clbench::testing
