#include "harness/run/jobs/benchmark_json.hpp"

#include <gmock/gmock.h>

namespace clbench {
namespace {

TEST(BenchmarkJson, IsFoundAmongOtherOutput) {
  const auto found = jobs::benchmark_output_in(R"(warning {unclosed {"a": 1}
      {"context": {"caches": [{"level": 1}]}, "benchmarks": [{"name": "x", "real_time": 3, "time_unit": "ms", "bytes_per_second": 1000}]} bye)")
                         .benchmarks;
  EXPECT_THAT(found.at("x").times_ns, ::testing::ElementsAre(3e6));
  EXPECT_DOUBLE_EQ(found.at("x").work.bytes, 3);
}

TEST(BenchmarkJson, AggregatesCountOnlyWithoutTheirRepetitions) {
  const auto found = jobs::benchmark_output_in(R"({"benchmarks": [
      {"run_name": "a", "real_time": 1}, {"run_name": "a", "real_time": 3},
      {"run_name": "a", "run_type": "aggregate", "aggregate_name": "median", "real_time": 2},
      {"run_name": "b", "run_type": "aggregate", "aggregate_name": "median", "real_time": 7},
      {"run_name": "b", "run_type": "aggregate", "aggregate_name": "stddev", "real_time": 1},
      {"run_name": "c", "skipped": true, "skip_message": "no fp64"}]})")
                         .benchmarks;
  EXPECT_THAT(found.at("a").times_ns, ::testing::ElementsAre(1, 3));
  EXPECT_THAT(found.at("b").times_ns, ::testing::ElementsAre(7));
  EXPECT_EQ(found.at("c").status, Status::skip);
}

TEST(BenchmarkJson, AnEntryThatCannotBeReadIsSaidSo) {
  EXPECT_THAT(jobs::benchmark_output_in(
                  R"({"benchmarks": [{"name": "a", "real_time": 1, "time_unit": "min"}]})")
                  .note,
              ::testing::HasSubstr("left out"));
}

TEST(BenchmarkJson, OtherOutputHoldsNone) {
  for (const char* output : {"", "{}", R"({"benchmarks": 3})",
                             R"({"benchmarks": [{"name": 1}, []]})", R"({"benchmarks": [)"}) {
    EXPECT_TRUE(jobs::benchmark_output_in(output).benchmarks.empty()) << output;
  }
}

}  // namespace
}  // namespace clbench
