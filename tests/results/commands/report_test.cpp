#include "results/report/views/wording.hpp"
#include "tests/results/commands/pages.hpp"

namespace clbench::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class Report : public PagesTest {
 protected:
  /// Twenty nights in which fill/n:2 slows down with a new driver, and kernel/x breaks in the last.
  void report_on_nights() const {
    for (int day = 0; day < 20; ++day) {
      const float noise = 1 + 0.002F * static_cast<float>(day % 3);
      std::vector<Result> results = {
          sample_pass("fill/n:1", "a", 1e6F * noise),
          sample_pass("fill/n:2", "a", (day < 12 ? 2e6F : 3e6F) * noise),
          day < 19 ? sample_pass("kernel/x", "a") : crashed_in("fold", "kernel/x"),
          sample_pass("probe/include", "a")};
      results[0].pictures = {{"intensity", {1, 2}}, {"difference", {3}}};
      results[1].timing->work.items *= 2;
      results[3].detail = "leave the quotes out";
      for (Result& result : results) result.target = sample_target("a", day < 12 ? "1.0" : "2.0");
      results.push_back(sample_pass("fill/n:1", "b", 2e6F));
      store(day, results);
    }
    EXPECT_EQ(output({"report", "--out", "pages"}), "pages/index.html\n");
  }
};

TEST_F(Report, TellsWhatChangedAndLeadsToTheEvidence) {
  report_on_nights();
  EXPECT_THAT(
      page("index.html"),
      ContainsRegex(
          "New in run 20: 1 broke, 1 lasting.*2 new.*kernel/x.*Failures.*>new<.*SIGSEGV in fold"));
  EXPECT_THAT(
      page(report::signature_page(crash_id("fold"))),
      ContainsRegex("builds.*fold \\(libdriver.*about to compile.*History.*class=\"line\""));
  EXPECT_THAT(
      page(report::case_page("fill/n:2")),
      ContainsRegex(
          "1: run 13; slower, 1.9. ms to 2.9. ms \\(\\+50%\\); a new build of a, version 2.0"));
  EXPECT_THAT(page(report::family_page("fill")),
              ContainsRegex("fill/n:\\*.*GB/s.*>n</text>.*>1</text>.*>2</text>.*class=\"line\""));
  EXPECT_THAT(page("compare.html"),
              ContainsRegex("b against a.*slower.*[12]\\.[0-9]+ to 2\\.[0-9]+"));
  EXPECT_THAT(page("portability.html"), HasSubstr("leave the quotes out"));
  EXPECT_THAT(page("pictures.html"), HasSubstr("where it differs"));
  EXPECT_EQ(
      sandbox.shell(R"(cd pages; grep -ohE 'src="[^"]*' *.html | cut -d'"' -f2 | xargs ls)").err,
      "");

  const std::string matrix = rendered("matrix.html?words=n:&column=b+(cpu+0)");
  EXPECT_THAT(matrix, ContainsRegex("<tr hidden=\"\"><td[^>]*><a[^>]*>kernel/x"));
  EXPECT_THAT(matrix, ContainsRegex("<tr><td[^>]*><a[^>]*>fill/n:1</a></td><td[^>]* hidden"));
  EXPECT_THAT(rendered("matrix.html?trouble=on"), HasSubstr(">3 rows<"));
}

TEST_F(Report, OfAnEarlierRunKnowsNoLaterOne) {
  store(0, {crashed_in("fold", "kernel/x")});
  store(1, {sample_pass("fill/n:1", "a")});
  store(2, {crashed_in("fold", "kernel/x")});
  store(3, {sample_pass("kernel/x", "a"), crashed_in("later", "kernel/z")});
  output({"report", "3", "--out", "pages"});
  EXPECT_EQ(sandbox.shell("grep -lE 'run 4|later|kernel/z|gone' pages/*.html").out, "");
  // Two points and no line between them, since the case did not run on the night between.
  EXPECT_THAT(page(report::signature_page(crash_id("fold"))),
              ContainsRegex("class=\"line\"[^>]* d=\"M[0-9. ]*M[0-9. ]*\""));
}

TEST_F(Report, MarksWhatIsNotWhatItSeems) {
  for (const int day : {0, 1}) {
    std::vector<Result> results{sample_pass("fill/n:1", "a", day == 0 ? 1e6F : 1.4e6F),
                                sample_pass("probe/p", "a"), crashed_in("fold", "kernel/x"),
                                sample_pass("kernel/x", "b")};
    results[0].timing->clock = Clock::host;
    results[0].build_ns = day == 0 ? 1e9 : 5e9;
    results[1].detail = "a finding";
    store(day, results);
  }
  sandbox.write("bench.toml", output({"crashes", "--format", "expect"}));
  output({"report", "--out", "pages"});
  EXPECT_THAT(page("index.html"), ContainsRegex("1 undecided slowdown, slower builds.*perhaps much "
                                                "slower.*fill/n:1.*Builds on a are slower"));
  EXPECT_THAT(
      page("matrix.html"),
      ContainsRegex("\\(host clock\\): perhaps slower.*pass \\(finding\\).*crash \\(expected\\)"));
  EXPECT_THAT(page("signatures.html"), HasSubstr(">expected<"));
  EXPECT_THAT(page("compare.html"),
              ::testing::AllOf(HasSubstr("only a fails"), Not(HasSubstr(">fixed<"))));
}

TEST_F(Report, AFirstNightIsNoRegressionAndMissingResultsAreShown) {
  store(0, {crashed_in("fold", "kernel/x")});
  output({"report", "--out", "pages"});
  EXPECT_THAT(page("index.html"),
              ContainsRegex("no earlier run.*The gate passes, but look at run 1: 1 new failure"));
  store(sample_run(1, {"a"}, {"kernel/y"}), {});
  output({"report", "--out", "pages"});
  EXPECT_THAT(page("index.html"), HasSubstr("nothing was tested on a, 1 missing"));
  EXPECT_THAT(page("matrix.html"),
              ContainsRegex("kernel/y.*>missing<.*crash.*\\[run 1: version 1.0"));
}

TEST_F(Report, ABuildLogFullOfMarkupStaysText) {
  for (const int day : {0, 1}) {
    clbench::Run run = run_for(day, hostile_results());
    run.label = run.host.name = hostile_text;
    store(run, hostile_results());
  }
  sandbox.write("bench.toml",
                output({"crashes", "--format", "expect"}) + "link = 'javascript:alert(1)'\n");
  output({"report", "--out", "pages"});
  EXPECT_EQ(sandbox.shell("grep -lE '<script>|<img src=x|href=\"javascript' pages/*").out, "");
  const std::string dom = rendered(report::case_page("kernel/log"));
  EXPECT_THAT(dom, HasSubstr("<title>kernel/log - clbench</title>"));
  EXPECT_THAT(dom, ContainsRegex("<pre[^>]*>error: =1\\+1 \"q\" 'r' &lt;/pre&gt;"));
  EXPECT_THAT(dom, Not(HasSubstr("id=\"injected\"")));
}

}  // namespace
}  // namespace clbench::testing
