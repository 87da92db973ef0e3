#include <pugixml.hpp>

#include "tests/results/commands/stored.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;

class Export : public StoredTest {
 protected:
  void SetUp() override {
    const std::vector<Result> results = {sample_pass("fill/n:1", "a", 2e6F),
                                         crashed_in("fold", "kernel/x"),
                                         crashed_in("known", "kernel/y"),
                                         {.case_id = "fill/f64",
                                          .target = sample_target("a"),
                                          .status = Status::skip,
                                          .detail = "no fp64, sorry"},
                                         sample_pass("fill/n:1", "b", 3e6F)};
    clbench::Run run = run_for(0, results);
    run.requests.back().cases.emplace_back("kernel/lost");
    store(run, results);
    sandbox.write("bench.toml", "[[expect]]\nsignature = '" + crash_id("known") + "'\n");
  }
};

TEST_F(Export, JunitCountsEachKindOfResult) {
  pugi::xml_document xml;
  ASSERT_TRUE(xml.load_string(output({"export", "--format", "junit"}).c_str()));
  EXPECT_FALSE(xml.first_child().attribute("skipped")) << "junit-10.xsd forbids it there";
  const auto value = [&](const char* path) { return pugi::xpath_query(path).evaluate_string(xml); };
  EXPECT_EQ(value("concat(/*/@tests, ' ', /*/@failures, ' ', /*/@errors, ' ', sum(/*/*/@skipped))"),
            "6 1 1 2");
  EXPECT_EQ(value("//testcase[failure]/@name"), "kernel/x");
  EXPECT_THAT(value("//failure"), HasSubstr("fold (libdriver.so.2+0x1234)"));
  EXPECT_EQ(value("//testsuite[@name='b cpu 0']/testcase[error]/@name"), "kernel/lost");
}

TEST_F(Export, CsvLoadsIntoAnotherProgram) {
  const Finished loaded = sandbox.shell(
      "bench export > r.csv && sqlite3 :memory: '.import --csv r.csv r' 'SELECT status, time_ns, "
      "gb_per_s, detail FROM r'");
  EXPECT_EQ(loaded.out,
            "pass|2000000|2|\npass|3000000|1.33333333|\ncrash|||killed by SIGSEGV\ncrash|||killed "
            "by SIGSEGV\nskip|||no fp64, sorry\nmissing|||\n");
  EXPECT_EQ(loaded.err, "");
}

TEST_F(Export, BenchmarkJsonHasARepetitionForEachRound) {
  const auto benchmarks = [&](const std::string& driver) {
    return nlohmann::json::parse(
        output({"export", "--format", "benchmark", "--driver", driver}))["benchmarks"];
  };
  const auto one = benchmarks("b");
  ASSERT_EQ(one.size(), 4);
  EXPECT_EQ(one[2]["name"], "fill/n:1");
  EXPECT_EQ(one[2]["real_time"], 3e6);
  EXPECT_EQ(one[3]["aggregate_name"], "median");
  EXPECT_EQ(benchmarks("*")[0]["name"], "a/fill/n:1");
  EXPECT_THAT(refusal({"export", "--driver", "c"}), HasSubstr("matches no stored result"));
}

}  // namespace
}  // namespace clbench::testing
