#include "support/text.hpp"
#include "tests/results/commands/stored.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class HostileText : public StoredTest {
 protected:
  void SetUp() override {
    for (const int day : {0, 1}) {
      std::vector<Result> results = hostile_results();
      if (day == 0) results[3].failures.front().signal = "SIGBUS";
      clbench::Run run = run_for(day, results);
      run.label = run.selection = run.host.name = hostile_text;
      store(run, results);
    }
  }

  /// What every command that has the format prints in it.
  std::vector<std::string> outputs(const std::string& format) const {
    std::vector<std::vector<std::string>> commands = {
        {"runs"}, {"show"}, {"crashes"}, {"compare", "@1", "@2"}, {"gate"}};
    const auto listed = json({"crashes"});
    for (const auto& signature : listed["signatures"])
      commands.push_back({"crashes", signature["id"]});
    std::vector<std::string> printed;
    for (auto& command : commands) {
      command.insert(command.end(), {"--format", format});
      const Finished finished = sandbox.bench(command);
      EXPECT_LT(finished.status, 2) << finished.err;
      EXPECT_THAT(finished.out, HasSubstr("=1+1")) << command.front();
      EXPECT_EQ(printable(finished.out), finished.out) << command.front();
      printed.push_back(finished.out);
    }
    return printed;
  }
};

TEST_F(HostileText, CannotDriveATerminal) {
  EXPECT_THAT(outputs("text").front(), HasSubstr("\\x1b[31m"));
  EXPECT_THAT(refusal({"show", "\x1b[31m"}), Not(HasSubstr("\x1b")));
}

TEST_F(HostileText, ComesBackFromJson) {
  for (const std::string& text : outputs("json")) EXPECT_TRUE(nlohmann::json::accept(text));
  EXPECT_EQ(json({"show", hostile_text})["label"], valid_utf8(hostile_text));
  EXPECT_TRUE(json({"show"})["missing"].empty());
  EXPECT_TRUE(nlohmann::json::accept(output({"export", "--format", "benchmark"})));
}

TEST_F(HostileText, MakesNoMarkupInMarkdown) {
  for (const std::string& text : outputs("markdown")) {
    sandbox.write("page.md", text);
    const Finished html = sandbox.shell("cmark-gfm --unsafe -e table page.md");
    ASSERT_EQ(html.status, 0) << html.err;
    for (const char* markup : {"<script", "<img", "<a ", "<h1", "<em"})
      EXPECT_THAT(html.out, Not(HasSubstr(markup)));
  }
}

TEST_F(HostileText, LeavesJunitWellFormed) {
  const Finished checked = sandbox.shell(
      "bench export --format junit | xmllint --xpath 'concat(count(//testcase), count(//script))' "
      "-");
  EXPECT_EQ(trimmed(checked.out), "50") << checked.err;
}

TEST_F(HostileText, IsNoFormulaInCsv) {
  const Finished loaded = sandbox.shell(
      "bench export > r.csv && sqlite3 :memory: '.import --csv r.csv r' 'SELECT count(*), "
      "substr(label, 1, 9), substr(detail, 1, 2) FROM r'");
  EXPECT_EQ(loaded.out, "5|'=1+1 \"q\"|'=\n");
  EXPECT_EQ(loaded.err, "");
}

TEST_F(HostileText, SurvivesBeingPastedIntoTheSettings) {
  const std::string entries = output({"crashes", "--format", "expect"});
  EXPECT_EQ(printable(entries), entries);
  sandbox.write("bench.toml", entries);
  const auto shown = json({"show"});
  for (const auto& row : shown["results"]) EXPECT_EQ(row["expected"], row["status"] != "pass");
}

}  // namespace
}  // namespace clbench::testing
