#include "tests/results/commands/stored.hpp"

namespace clbench::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;

class Crashes : public StoredTest {
 protected:
  void SetUp() override {
    store(0, {crashed_in("old", "fill/n:1000"), crashed_in("lasting", "reduce/n:1000"),
              crashed_in("lasting", "reduce/n:64"), sample_pass("reduce/n:64", "b")});
    Result flaky = crashed_in("lasting", "reduce/n:1000");
    flaky.attempts = 4;
    store(1, {sample_pass("fill/n:1000", "a"), flaky, crashed_in("young", "reduce/n:64", "b")});
  }

  std::vector<std::string> listed(std::vector<std::string> filter, const char* field = "id") const {
    filter.insert(filter.begin(), "crashes");
    const auto printed = json(filter);
    std::vector<std::string> values;
    for (const auto& signature : printed["signatures"]) values.push_back(signature[field]);
    return values;
  }
  using Words = std::vector<std::string>;
};

TEST_F(Crashes, ListsNewThenOngoingThenGone) {
  EXPECT_EQ(listed({}), (Words{crash_id("young"), crash_id("lasting"), crash_id("old")}));
  EXPECT_EQ(listed({}, "state"), (Words{"new", "ongoing", "gone"}));
  EXPECT_THAT(
      output({"crashes"}),
      ContainsRegex("ongoing +3 +3 of 6 +2026-01-01 +2026-01-02 +a +2 cases +SIGSEGV in lasting"));
}

TEST_F(Crashes, ACaseThatDidNotRunClearsNothing) {
  store(2, {{.case_id = "reduce/n:64", .target = sample_target("b"), .status = Status::not_run}});
  EXPECT_EQ(listed({"--driver", "b"}, "state"), Words{"new"});
}

TEST_F(Crashes, FiltersByDriverCaseAndRun) {
  EXPECT_EQ(listed({"--driver", "b"}), Words{crash_id("young")});
  EXPECT_EQ(listed({"--case", "fill*"}), Words{crash_id("old")});
  EXPECT_EQ(listed({"--run", "2", "--driver", "a"}, "state"), Words{"ongoing"});
  EXPECT_THAT(refusal({"crashes", "--case", "fil/n:1000"}),
              HasSubstr("did you mean 'fill/n:1000'"));
}

TEST_F(Crashes, ShowsOneInFull) {
  const std::string text = output({"crashes", crash_id("lasting").substr(0, 6)});
  EXPECT_THAT(text,
              ContainsRegex("\na +1.0 +[0-9a-f]+ +yes +3 of 3\nb +1.0 +[0-9a-f]+ +no +0 of 2\n"));
  EXPECT_THAT(text, HasSubstr("#0   lasting (libdriver.so.2+0x1234)"));
  EXPECT_THAT(text, HasSubstr("about to compile"));
  EXPECT_THAT(text, HasSubstr("bench run --case reduce/n:64 --driver a"));
  EXPECT_THAT(refusal({"crashes", "000000000000"}), HasSubstr("no failure has the signature"));
}

TEST_F(Crashes, FoldsBuildsThatFaredAlike) {
  for (const int day : {2, 3, 4}) {
    Result result = day < 4 ? sample_pass("afm/n:1", "a") : crashed_in("late", "afm/n:1");
    result.target = sample_target("a", std::to_string(day));
    store(day, {result});
  }
  EXPECT_THAT(output({"crashes", crash_id("late")}),
              ContainsRegex("a +2 to 3 +2 builds +no +0 of 2\na +4 +[0-9a-f]+ +yes"));
}

TEST_F(Crashes, TellsApartFailuresThatDifferOnlyInTheirOutput) {
  Result result = crashed_in("verify", "afm/n:1");
  result.failures.front().signal = "SIGABRT";
  result.failures.resize(2, result.failures.front());
  result.failures.back().output = "Assertion `valid' failed.\n";
  store(2, {result});
  EXPECT_EQ(listed({"--case", "afm*"}).size(), 2);
}

TEST_F(Crashes, AnIdResolvesAfterItsFrameIsIgnored) {
  sandbox.write("bench.toml", "[signatures]\nignore_frames = ['young', 'old']\n");
  ASSERT_EQ(listed({}).size(), 2);
  EXPECT_EQ(listed({crash_id("young")}, "title"), Words{"SIGSEGV in compile_kernel"});
}

TEST_F(Crashes, PrintsEntriesThatAcceptWhatStillFails) {
  sandbox.write("bench.toml", output({"crashes", "--format", "expect"}));
  const auto shown = json({"show"});
  for (const auto& row : shown["results"]) EXPECT_EQ(row["expected"], row["status"] == "crash");
  EXPECT_TRUE(shown["fixed"].empty());
}

}  // namespace
}  // namespace clbench::testing
