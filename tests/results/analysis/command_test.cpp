#include "tests/results/analysis/nights.hpp"

namespace clbench::testing {

using ::testing::HasSubstr;
using ::testing::Not;

using VerdictCommands = Nights;

TEST_F(VerdictCommands, CompareFailsForALossAndNeverForAGain) {
  night({steady("x/1", "a", 1e6, Pairing::turns), steady("x/1", "b", 1.1e6, Pairing::turns)});
  const Finished loss = sandbox.bench({"compare", "a", "b", "--format", "json"});
  EXPECT_EQ(loss.status, 1);
  EXPECT_EQ(loss.json()["paired"], true);
  const nlohmann::json row = loss.json()["cases"][0];
  EXPECT_EQ(row["case"], "x/1");
  EXPECT_EQ(row["driver"], "b");
  EXPECT_EQ(row["device"], "cpu-generic");
  EXPECT_EQ(row["change"], "slower");
  for (const char* field : {"ratio", "low", "high"})
    EXPECT_NEAR(row[field].get<double>(), 1.1, 1e-4);
  EXPECT_EQ(sandbox.bench({"compare", "b", "a"}).status, 0);
  EXPECT_EQ(sandbox.bench({"compare", "a", "b", "--threshold", "15"}).status, 0);
}

TEST_F(VerdictCommands, BadUsageIsStatusTwo) {
  night({steady("x/1", "a")});
  for (const char* command :
       {"compare a", "compare a c", "compare a a --threshold 0", "compare a a --threshold nan",
        "compare a a --ignore cpu", "history --case y", "gate --nights 0", "gate 9", "exclude 9",
        "exclude 1 --db typo.db"}) {
    const Finished refused = sandbox.shell(std::string("bench ") + command);
    EXPECT_EQ(refused.status, 2) << command;
    EXPECT_EQ(refused.out, "") << command;
  }
  EXPECT_FALSE(exists(sandbox.path() / "typo.db"));
}

TEST_F(VerdictCommands, ADriversWordsStayText) {
  Result hostile = of_version(crashed("x/1", "d"), "<img src=x>|\x1b[2J");
  hostile.detail = "<script>\xff|\x1b[2J";
  night({steady("x/1", "d")});
  nights(3, {hostile});
  for (const std::string command : {"compare @1 @2", "gate 2", "history"}) {
    EXPECT_THAT(sandbox.shell("bench " + command).out,
                ::testing::AllOf(HasSubstr("<img src=x>"), Not(HasSubstr("\x1b"))));
    EXPECT_THAT(
        sandbox.shell("bench " + command + " --format markdown").out,
        ::testing::AllOf(HasSubstr("img"), Not(::testing::ContainsRegex(R"([^\]<(img|script))"))));
    EXPECT_TRUE(sandbox.shell("bench " + command + " --format json").json().is_object());
  }
}

TEST_F(VerdictCommands, AnExcludedRunLeavesHistoryAndComesBack) {
  nights(6, {steady("x/1", "d")});
  nights(3, {steady("x/1", "d", 2e6)});
  const auto steps = [&] { return sandbox.bench({"history", "--format", "json"}).json()["steps"]; };
  EXPECT_EQ(steps().at(0)["run"], 7);
  EXPECT_EQ(sandbox.bench({"gate"}).status, 1);
  EXPECT_EQ(sandbox.bench({"exclude", "8"}).status, 0);
  EXPECT_EQ(steps().size(), 0);
  EXPECT_EQ(sandbox.bench({"gate"}).status, 0);
  EXPECT_EQ(sandbox.bench({"exclude", "--undo", "8"}).status, 0);
  EXPECT_EQ(steps().size(), 1);
}

}  // namespace clbench::testing
