#include "tests/results/commands/stored.hpp"

namespace clbench::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class Show : public StoredTest {
 protected:
  void expect_known(const std::string& symbol) const {
    sandbox.write("bench.toml",
                  "[[expect]]\ndriver = 'a*'\ncase = 'kernel/*'\nreason = 'filed'\nsignature = '" +
                      crash_id(symbol) + "'\n");
  }
};

TEST_F(Show, GivesTimesRatesTheClockAndFlakeRates) {
  Result flaky = crashed_in("fold", "kernel/x");
  flaky.failures.resize(3, flaky.failures.front());
  flaky.attempts = 4;
  store(0, {sample_pass("fill/n:1", "a", 2e6F), flaky});
  const std::string text = output({"show"});
  EXPECT_THAT(text, ContainsRegex("fill/n:1 +pass +2.00 ms +2.00 +1.00\n"));
  EXPECT_THAT(text, HasSubstr("on cpu 0: cpu-generic, timed by the device's events"));
  EXPECT_THAT(text, HasSubstr("crash (3 of 4)"));
  EXPECT_THAT(text, HasSubstr("a: 1 pass, 1 crash"));
  EXPECT_THAT(output({"show", "--format", "markdown"}), HasSubstr("| **crash (3 of 4)** |"));

  const auto rows = json({"show"})["results"];
  EXPECT_EQ(rows[0]["time_ns"], 2e6);
  EXPECT_EQ(rows[0]["gb_per_s"], 2.0);
  EXPECT_TRUE(rows[0]["signature"].is_null());
  EXPECT_TRUE(rows[1]["time_ns"].is_null());
  EXPECT_EQ(rows[1]["signature"], crash_id("fold"));
  EXPECT_EQ(rows[1]["phase"], "launch");
}

TEST_F(Show, LaysProbesOutAsATableOfDrivers) {
  Result finding = sample_pass("probe/include", "b");
  finding.detail = "leave the quotes out";
  store(0, {sample_pass("probe/include", "a"), finding});
  const std::string text = output({"show"});
  EXPECT_THAT(text, ContainsRegex("probe +a +b\nprobe/include +pass +pass \\(finding\\)"));
  EXPECT_THAT(text, HasSubstr("probe/include on b: leave the quotes out"));
}

TEST_F(Show, AnExpectationAcceptsOnlyItsOwnFailure) {
  Result mixed = crashed_in("fold", "kernel/mixed");
  mixed.failures.push_back(sample_crash("other"));
  mixed.attempts = 2;
  store(0, {crashed_in("fold", "kernel/x"), crashed_in("other", "kernel/y"), mixed,
            crashed_in("fold", "fill/n:1"), crashed_in("fold", "kernel/x", "b")});
  expect_known("fold");
  const auto shown = json({"show"});
  for (const auto& row : shown["results"])
    EXPECT_EQ(row["expected"], row["case"] == "kernel/x" && row["driver"] == "a") << row;
  EXPECT_TRUE(shown["fixed"].empty());
  EXPECT_THAT(output({"show"}), ContainsRegex(crash_id("other") + " +2 +a +SIGSEGV in other"));
}

TEST_F(Show, GivesAnExpectationsReasonUnlessItIsTheTitle) {
  store(0, {crashed_in("fold", "kernel/x")});
  sandbox.write("bench.toml", output({"crashes", "--format", "expect"}));
  EXPECT_THAT(output({"show"}), ContainsRegex("SIGSEGV in fold +yes *\n"));
  expect_known("fold");
  EXPECT_THAT(output({"show"}), ContainsRegex("SIGSEGV in fold +yes filed"));
}

TEST_F(Show, AnExpectationIsFixedOnlyWhenItsCasesRanAndPassed) {
  expect_known("fold");
  const Result pass = sample_pass("kernel/x", "a");
  store(0, {pass});
  EXPECT_THAT(output({"show"}), ContainsRegex("Fixed.*" + crash_id("fold") + ".*filed"));
  store(1, {sample_pass("fill/n:1", "a")});
  EXPECT_THAT(output({"show"}), Not(HasSubstr("Fixed")));
  store(sample_run(2, {"a"}, {"kernel/x", "kernel/lost"}), {pass});
  EXPECT_THAT(output({"show"}), Not(HasSubstr("Fixed")));
}

TEST_F(Show, ReportsWhatAnInterruptedRunLacks) {
  clbench::Run run = sample_run(0, {"a"}, {"fill/n:1", "fill/n:2"});
  run.finished.reset();
  store(run, {sample_pass("fill/n:1", "a")});
  EXPECT_THAT(output({"show"}), ContainsRegex("unfinished.*--resume.*fill/n:2.*1 result missing"));
  EXPECT_EQ(json({"show"})["missing"][0]["case"], "fill/n:2");
  EXPECT_THAT(output({"runs"}), ContainsRegex("1 pass +unfinished"));
}

TEST_F(Show, FindsRunsByIdOrLabelAndSuggestsALabel) {
  clbench::Run run = sample_run(0, {}, {});
  run.label = "nightly";
  store(run, {});
  store(1, {crashed_in("fold", "kernel/x")});
  EXPECT_EQ(json({"show"})["run"], 2);
  EXPECT_EQ(json({"show", "nightly"})["run"], 1);
  EXPECT_EQ(json({"runs"})["runs"][1]["counts"]["crash"], 1);
  EXPECT_THAT(refusal({"show", "nigthly"}), HasSubstr("did you mean 'nightly'"));
}

}  // namespace
}  // namespace clbench::testing
