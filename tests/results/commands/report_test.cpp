#include <unistd.h>

#include "results/report/views/wording.hpp"
#include "support/text.hpp"
#include "tests/results/commands/stored.hpp"

namespace clbench::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class Report : public StoredTest {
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

  std::string page(const std::string& name) const { return sandbox.read("pages/" + name); }

  /// The page as Chromium holds it once its scripts have run.
  std::string rendered(const std::string& name) const {
    const Finished browser =
        sandbox.shell(std::string("chromium --headless --disable-gpu --disable-quic --no-first-run "
                                  "--disable-background-networking "
                                  "--disable-component-update --disable-sync "
                                  "--user-data-dir=\"$(mktemp -d -p .)\" --dump-dom ") +
                      (geteuid() == 0 ? "--no-sandbox " : "") +
                      shell_quoted("file://" + (sandbox.path() / "pages" / name).string()));
    EXPECT_EQ(browser.status, 0) << browser.err;
    return browser.out;
  }
};

TEST_F(Report, TellsWhatChangedAndLeadsToTheEvidence) {
  report_on_nights();
  EXPECT_THAT(
      page("index.html"),
      ContainsRegex("Needs attention: 1 broke.*kernel/x.*not seen before.*SIGSEGV in fold"));
  EXPECT_THAT(page(report::signature_page(crash_id("fold"))),
              ContainsRegex("builds.*fold \\(libdriver.*about to compile.*History.*<polyline"));
  EXPECT_THAT(
      page(report::case_page("fill/n:2")),
      ContainsRegex(
          "1: run 13; slower, 1.9. ms to 2.9. ms \\(\\+50%\\); a new build of a, version 2.0"));
  EXPECT_THAT(page(report::family_page("fill")), ContainsRegex("fill/n:\\*.*GB/s.*<polyline"));
  EXPECT_THAT(page("compare.html"),
              ContainsRegex("b \\(after\\) against a.*slower.*[12]\\.[0-9]+ to 2\\.[0-9]+"));
  EXPECT_THAT(page("portability.html"), HasSubstr("leave the quotes out"));
  EXPECT_THAT(page("pictures.html"), HasSubstr("where it differs"));
  const Finished links = sandbox.shell(
      R"(cd pages; grep -ohE '(href|src)="[^"#]*' *.html | cut -d'"' -f2 | sort -u | grep -vx data:, | xargs ls)");
  EXPECT_EQ(links.err, "") << "a link leads nowhere, or to the network";

  const std::string matrix = rendered("matrix.html?words=n:&column=b+(cpu+0)");
  EXPECT_THAT(matrix, ContainsRegex("<tr hidden=\"\"><td><a[^>]*>kernel/x"));
  EXPECT_THAT(matrix, ContainsRegex("<tr><td><a[^>]*>fill/n:1</a></td><td hidden"));
  EXPECT_THAT(rendered("matrix.html?trouble=on"), HasSubstr(">1 row<"));
}

TEST_F(Report, AFirstNightIsNoRegressionAndMissingResultsAreShown) {
  store(0, {crashed_in("fold", "kernel/x")});
  output({"report", "--out", "pages"});
  EXPECT_THAT(page("index.html"),
              HasSubstr("no earlier run to compare with. 1 result did not pass"));
  store(sample_run(1, {"a"}, {"kernel/y"}), {});
  output({"report", "--out", "pages"});
  EXPECT_THAT(page("index.html"), HasSubstr("Needs attention: 1 missing"));
  EXPECT_THAT(page("matrix.html"), ContainsRegex("crash \\[run 1\\].*kernel/y.*>missing<"));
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
  EXPECT_THAT(dom, ContainsRegex("<pre>error: =1\\+1 \"q\" 'r' &lt;/pre&gt;"));
  EXPECT_THAT(dom, Not(HasSubstr("id=\"injected\"")));
}

}  // namespace
}  // namespace clbench::testing
