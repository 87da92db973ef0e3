#include <fmt/format.h>
#include <gmock/gmock.h>
#include <string>
#include <vector>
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

TEST_F(Batches, AFailureThatNeedsTheBatchIsKeptAndShown) {
  // Of each three launches in a process, only the first runs.
  const Result result = result_of(run("skip-kernels:3"), "kernel/b");
  EXPECT_EQ(result.status, Status::pass);
  EXPECT_EQ(result.batch_failure.value().failure.status, Status::wrong);
  EXPECT_THAT(result.batch_failure->after, ElementsAre("kernel/a"));
  EXPECT_THAT(box.shell("bench show").out, HasSubstr("kernel/a"));
  EXPECT_EQ(box.shell("bench crashes --format json").json()["signatures"].size(), 0U);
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
