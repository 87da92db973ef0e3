// Whether the web report tells the truth about nights on which many things went wrong.

#include "tests/results/commands/pages.hpp"

#include <string>
#include <utility>
#include <vector>

#include "results/report/views/wording.hpp"

namespace clbench::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

Result ending_as(Status status, const std::string& case_id, const std::string& driver,
                 const std::string& detail = "") {
  Result result = sample_pass(case_id, driver);
  result.status = status;
  result.detail = detail;
  result.timing.reset();
  return result;
}

Result taking_turns(const std::string& case_id, const std::string& driver, float ns) {
  Result result = sample_pass(case_id, driver);
  result.timing->rounds.assign(10, {ns, ns * 1.01F});
  result.timing->pairing = Pairing::turns;
  return result;
}

Result wrong_on(const std::string& case_id, const std::string& driver) {
  return sample_failed(case_id, driver, {.status = Status::wrong, .detail = "3 values are wrong"});
}

class TroubledPages : public PagesTest {
 protected:
  /// "main" is 1.6 times slower than its baseline throughout. The last night adds every other kind
  /// of trouble.
  void SetUp() override {
    constexpr int last = 3;
    for (int day = 0; day <= last; ++day) {
      const bool troubled = day == last;
      Result known =
          crashed_in("an_old_bug_in_a_function_with_a_long_name", "kernel/known", "main");
      known.failures.front().output = "/home/ann/src/k.cl:3: note";
      known.command = "bench run --config " + (sandbox.path() / "ci.toml").string();
      std::vector<Result> results = {
          taking_turns("fill/n:1", "stable", 1e6F),
          taking_turns("fill/n:1", "main", 1.6e6F),
          sample_pass("fill/n:2", "stable"),
          troubled ? wrong_on("fill/n:2", "main") : sample_pass("fill/n:2", "main"),
          sample_pass("fill/n:4", "stable"),
          sample_pass("fill/n:4", "main"),
          wrong_on("copy/n:1", "main"),
          wrong_on("copy/n:2", "main"),
          known,
          troubled ? crashed_in("fold", "kernel/x", "main")
                   : ending_as(Status::pass, "kernel/x", "main"),
          ending_as(troubled ? Status::error : Status::pass, "kernel/e", "main",
                    troubled ? "see `bench list`" : ""),
          ending_as(troubled ? Status::unchecked : Status::pass, "recording/r/1", "main"),
          ending_as(troubled ? Status::differs : Status::pass, "recording/r/2", "main"),
          ending_as(Status::pass, "probe/include/quoted", "stable"),
          ending_as(Status::pass, "probe/include/quoted", "main", "leave the quotes out"),
          troubled ? sample_unloaded("fill/n:1", "gone") : sample_pass("fill/n:1", "gone")};
      if (troubled)
        results.insert(results.end(), {taking_turns("fill/n:8", "stable", 1e6F),
                                       taking_turns("fill/n:8", "main", 2e6F)});
      for (Result& result : results) result.reported = !troubled;
      clbench::Run run = run_for(day, results);
      run.baselines = {{"main", "stable"}};
      if (troubled) run.requests.front().cases.emplace_back("kernel/unfinished");
      store(run, results, "history.db");
    }
    write_pages();
  }

  void write_pages() const { output({"report", "--db", "history.db", "--out", "pages"}); }
};

TEST_F(TroubledPages, EveryPageFitsAndEveryLinkLeadsSomewhere) {
  const std::string pages = "#" + sandbox.shell("cd pages; printf %s, *.html").out;
  EXPECT_THAT(toured(pages),
              ::testing::MatchesRegex("[1-9][0-9]+ visits; [1-9][0-9]+ links; no faults"));
  // The tour can fail.
  sandbox.shell(
      "cd pages; echo 'h1 { width: 900px }' >> report.css; sed -i 's/id=\"missing\"//; "
      "s/status:pass/status:none/' index.html");
  EXPECT_THAT(toured("#index.html,matrix.html"),
              AllOf(HasSubstr("too wide at 768"), HasSubstr("#missing is a dead anchor"),
                    HasSubstr("leads nowhere"), HasSubstr("shows no row")));
}

TEST_F(TroubledPages, FiltersMatchDriversSignaturesAndGlobs) {
  EXPECT_EQ(
      toured(
          "?rows#matrix.html?words=gone,matrix.html?words=" + crash_id("fold") +
          ",matrix.html?words=fill/*:?,matrix.html?words=fill/n:1&trouble=on&column=main+(cpu+0),"
          "compare.html?words=side-by-side+main+fill,compare.html?words=side-by-side+stable+fill,"
          "matrix.html?words=absent"),
      "1 1 4 1 4 4 0");
}

TEST_F(TroubledPages, TheFirstPageNamesEachKindOfTrouble) {
  const std::string index = page("index.html");
  EXPECT_THAT(index,
              ContainsRegex("gone did not load, 3 broke, 2 missing, 1 differs.*>2 missing<"));
  EXPECT_THAT(
      index,
      ContainsRegex(
          "for the first time.*fill/n:8.*2\\.000.*Slower than the baseline.*fill/n:1.*1\\.600"));
  EXPECT_THAT(index, ContainsRegex("Newly unchecked.*recording/r/1"));
  EXPECT_THAT(index, ContainsRegex("Failures.*>new<.*in fold.*>known<.*an_old_bug"));
  EXPECT_THAT(index.substr(index.find(">known<")), Not(HasSubstr(">new<")));
  EXPECT_THAT(page("matrix.html"), HasSubstr("1.60× slower than stable"));
}

TEST_F(TroubledPages, ComparisonsShowAFindingAndTimesThatAgreeWithTheirRatio) {
  EXPECT_THAT(page("compare.html"),
              ContainsRegex("finding differs.*stable has no finding; main has the finding: leave"));
  EXPECT_THAT(page("compare.html"),
              ContainsRegex("1\\.0. ms<small>at the ratio of the turns</small></td><td>1\\.61 "
                            "ms<small>median</small></td><td>1\\.600"));
}

TEST_F(TroubledPages, AWrongSizeIsAMarkedGap) {
  EXPECT_THAT(page(report::family_page("fill")),
              AllOf(ContainsRegex("class=\"line\"[^>]* d=\"M[0-9. ]*M[0-9. ]*L"),
                    HasSubstr("no pass at 1 of 4 sizes"), HasSubstr("wrong (new)")));
  EXPECT_THAT(page(report::family_page("copy")),
              AllOf(HasSubstr("class=\"failure\""), HasSubstr("no pass at 2 of 2 sizes")));
}

TEST_F(TroubledPages, AnUntimedCaseSaysWhatWasTriedAndMarksEachNight) {
  EXPECT_THAT(page(report::case_page("probe/include/quoted")),
              AllOf(ContainsRegex("quoted path.*Tried 3 times.*pass.*run 1.*run 4"),
                    Not(HasSubstr("class=\"chart\""))));
}

TEST_F(TroubledPages, CommandsCanBePastedAndNoLocalPathIsLeft) {
  EXPECT_EQ(sandbox.shell("grep -rlF -e /home/ann -e /usr/lib -e \"$PWD\" pages").out, "");
  EXPECT_THAT(page(report::case_page("kernel/known")), HasSubstr(">bench run --config ci.toml<"));
  const Finished pasted = sandbox.shell("eval \"$(grep -o 'bench repro [^<]*' pages/" +
                                        report::signature_page(crash_id("fold")) + ")\" --no-try");
  EXPECT_EQ(pasted.status, 0) << pasted.err;
  EXPECT_THAT(page(report::signature_page(crash_id("fold"))), HasSubstr(" --db history.db<"));
}

TEST_F(TroubledPages, ResultsOfOlderBuildsNameTheirRun) {
  Result newer = sample_pass("fill/n:4", "main");
  newer.target = sample_target("main", "2.0");
  store(4, {newer}, "history.db");
  write_pages();
  EXPECT_THAT(
      page(report::family_page("fill")),
      ContainsRegex(
          "main in run 4 \\(version 1.0.*main in run 5 \\(version 2.0.*\\[run 4: version 1.0"));
  EXPECT_THAT(page("matrix.html"), HasSubstr("1.60× slower than stable"));
  EXPECT_THAT(page("portability.html"), HasSubstr("pass (finding) [run 4: version 1.0"));
}

TEST_F(TroubledPages, NoStatusThatIsNotAPassIsExportedAsOne) {
  const auto in_junit = [&](const std::string& case_id) {
    return sandbox
        .shell(
            "bench export --db history.db --format junit | xmllint --xpath "
            "'name(//testcase[@name=\"" +
            case_id + "\"]/*)' -")
        .out;
  };
  EXPECT_EQ(trimmed(in_junit("recording/r/1")), "skipped");
  EXPECT_EQ(trimmed(in_junit("recording/r/2")), "error");
  EXPECT_THAT(output({"export", "--db", "history.db"}),
              AllOf(HasSubstr(",unchecked,"), HasSubstr(",differs,"), HasSubstr(",not_run,")));
}

using Pages = PagesTest;

TEST_F(Pages, GiveOneAccountOfAnOnlyDriverThatDidNotLoad) {
  store(0, {ending_as(Status::pass, "command/s", "d"), ending_as(Status::pass, "command/s/t", "d"),
            sample_pass("fill/n:1", "d")});
  store(1, {sample_unloaded("command/s", "d"), sample_unloaded("fill/n:1", "d")});
  output({"report", "--out", "pages"});
  EXPECT_THAT(
      page("index.html"),
      AllOf(ContainsRegex(
                "d did not load, 3 missing.*>3 missing<.*>3 results<.*libgone.so is not there"),
            Not(HasSubstr("no earlier run"))));
}

TEST_F(Pages, ReplaceOnlyAnEarlierReport) {
  store(0, {crashed_in("fold", "kernel/x")});
  output({"report", "--out", "pages"});
  sandbox.write("pages/notes.txt", "mine");
  store(0, {sample_pass("fill/n:1", "a")}, "other.db");
  output({"report", "--db", "other.db", "--out", "pages"});
  EXPECT_EQ(sandbox.read("pages/notes.txt"), "mine");
  EXPECT_FALSE(exists(sandbox.path() / "pages" / report::case_page("kernel/x")));
  sandbox.write("site/index.html", "my home page");
  EXPECT_THAT(refusal({"report", "--out", "site"}), HasSubstr("index.html"));
  EXPECT_EQ(sandbox.shell("ls -A site; cat site/*").out, "index.html\nmy home page");
}

TEST_F(Pages, OnlyAPassClearsABuildOrAWrongValue) {
  store(0, {wrong_on("kernel/w", "a"), sample_pass("kernel/w", "b"),
            ending_as(Status::unchecked, "kernel/w", "c"),
            sample_failed("kernel/w", "d", {.status = Status::build_error})});
  store(1, {ending_as(Status::unchecked, "kernel/w", "a")});
  const nlohmann::json signature = json({"crashes", "--driver", "a"})["signatures"][0];
  EXPECT_NE(signature["state"], "gone");
  EXPECT_THAT(output({"crashes", signature["id"]}),
              ContainsRegex("\na [^\n]* yes .*\nb [^\n]* no .*\nc [^\n]*not shown: its results are "
                            "unchecked.*\nd [^\n]*not shown: its results are build error"));
}

}  // namespace
}  // namespace clbench::testing
