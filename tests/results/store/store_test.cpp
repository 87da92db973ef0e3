#include "results/store/store.hpp"

#include <gmock/gmock.h>

#include "support/error.hpp"
#include "support/file.hpp"
#include "tests/results/records.hpp"

namespace clbench::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class StoreTest : public ::testing::Test {
 protected:
  RunId add_day(int day, const std::vector<Result>& results, const std::string& label = "") {
    clbench::Run run = sample_run(day, {"b", "a"}, {"z", "y"});
    run.label = label;
    const RunId id = store.begin_run(run);
    store.add_results(id, results);
    return id;
  }

  static std::vector<double> times(const std::vector<store::RunResult>& rows) {
    std::vector<double> all;
    all.reserve(rows.size());
    for (const store::RunResult& row : rows) all.push_back(median_ns(row.result).value_or(0));
    return all;
  }

  TemporaryFolder folder;
  std::filesystem::path path = folder.path() / "é ?#%41.db";
  store::Store store = store::Store::open_to_write(path);
};

TEST_F(StoreTest, ReadsBackEveryFactOfAResult) {
  Result pass = sample_pass("z", "a");
  pass.build_ns = 2e9;
  pass.pictures = {{"df", {0, 255, 7}}};
  Result crash = sample_failed("y", "a", sample_crash("f"));
  crash.failures[0].output = std::string("raw \xff\0 bytes", 12);
  crash.plan = {"{}"};
  const RunId id = add_day(0, {pass, crash});

  const auto read = store::Store::open_to_read(path).results(id, store::Depth::evidence);
  ASSERT_EQ(read.size(), 2);
  EXPECT_EQ(read[0].key, pass.key);
  EXPECT_EQ(*read[0].target, *pass.target);
  EXPECT_EQ(read[0].timing.value_or(Timing{}).rounds, pass.timing.value_or(Timing{}).rounds);
  EXPECT_EQ(read[0].build_ns, 2e9);
  EXPECT_EQ(read[0].transfer_ns, std::nullopt);
  EXPECT_EQ(read[0].pictures.at(0).png, pass.pictures[0].png);
  EXPECT_EQ(read[1].failures.at(0).output, crash.failures[0].output);
  EXPECT_EQ(read[1].failures.at(0).threads.at(0).frames.at(0).symbol, "f");
  EXPECT_EQ(read[1].plan.json, "{}");
  EXPECT_EQ(read[1].command, crash.command);
  EXPECT_FALSE(read[1].timing);
  EXPECT_EQ(store.results(id).at(1).plan.json, "");
  EXPECT_TRUE(std::filesystem::exists(path));
}

TEST_F(StoreTest, OrdersResultsAsTheyWereRequested) {
  const RunId id = add_day(0, {sample_pass("extra", "a"), sample_pass("y", "b"),
                               sample_pass("z", "a"), sample_pass("z", "b")});
  std::string order;
  for (const Result& result : store.results(id)) {
    order += result.case_id + result.target->driver.name + " ";
  }
  EXPECT_EQ(order, "zb za yb extraa ");
}

TEST_F(StoreTest, FindsRunsByIdAndByNewestLabel) {
  const RunId later = add_day(5, {}, "night");
  const RunId earlier = add_day(1, {}, "night");
  const RunId padded = add_day(2, {}, "01");
  EXPECT_EQ(store.find_run("night").id, later);
  EXPECT_EQ(store.find_run("2").id, earlier);
  EXPECT_EQ(store.find_run("01").id, padded);
  EXPECT_EQ(store.find_run("").id, later);
  EXPECT_EQ(store.runs().front().id, earlier);
  EXPECT_THAT([&] { store.find_run("nigth"); },
              ThrowsMessage<InputError>(HasSubstr("did you mean 'night'?")));
}

TEST_F(StoreTest, ReadsASeriesInTimeOrderWithoutExcludedRuns) {
  add_day(3, {sample_pass("z", "a", 300), sample_pass("z", "b", 1)});
  add_day(1, {sample_pass("z", "a", 100), sample_pass("y", "a", 7)});
  const RunId second = add_day(2, {sample_pass("z", "a", 200)});
  const Series series{"z", {"a", 0, "cpu"}};
  EXPECT_THAT(times(store.series_results(series)), ElementsAre(100, 200, 300));
  EXPECT_THAT(times(store.series_results(series, {.count = 2})), ElementsAre(200, 300));
  EXPECT_THAT(times(store.series_results(series, {.before = store.run(second).started})),
              ElementsAre(100));
  EXPECT_THAT(times(store.newest_results("a")), ElementsAre(7, 300));

  store.set_excluded(second, true);
  EXPECT_THAT(times(store.series_results(series)), ElementsAre(100, 300));
  EXPECT_EQ(store.series_results(series, {.with_excluded = true}).size(), 3);
  store.set_excluded(second, false);
  EXPECT_EQ(store.series_results(series).size(), 3);
}

TEST_F(StoreTest, SelectsADriversVersion) {
  Result upgraded = sample_pass("z", "a", 200);
  upgraded.target = sample_target("a", "2.0");
  add_day(1, {sample_pass("z", "a", 100), sample_pass("z", "b", 1)});
  add_day(2, {upgraded});
  EXPECT_THAT(times(store.results_of_version("a", "1.0")), ElementsAre(100));
  EXPECT_THAT(times(store.results_of_version("a", "2.0")), ElementsAre(200));
  EXPECT_EQ(store.driver_builds().size(), 3);
  EXPECT_EQ(store.runs_of("b").size(), 1);
}

TEST_F(StoreTest, AResultReplacesNotRunButAPassNeverHidesAFailure) {
  const RunId id = add_day(0, {{.case_id = "z", .target = sample_target("a")}});
  store.add_results(id, {sample_failed("z", "a", sample_crash("f"))});
  store.add_results(id, {sample_pass("z", "a")});
  EXPECT_THAT(store.status_counts(id), ElementsAre(std::pair(Status::crash, 1)));
}

TEST_F(StoreTest, KeepsEqualFailuresOnce) {
  add_day(1, {sample_failed("z", "a", sample_crash("f")), sample_pass("y", "a")});
  add_day(0, {sample_failed("y", "a", sample_crash("f"))});
  const auto failed = store.failed_results();
  ASSERT_EQ(failed.size(), 2);
  EXPECT_EQ(failed[0].series->case_id, "y");
  EXPECT_EQ(failed[0].failures, failed[1].failures);
  EXPECT_EQ(store.failure(failed[0].failures.at(0)).signal, "SIGSEGV");
}

TEST_F(StoreTest, ShardsRunInTurnMakeOneRunAndARepeatedIndexStartsTheNext) {
  const auto shard = [](int day, int index) {
    clbench::Run run = sample_run(day, {"a"}, {"z", "y"});
    run.shard = {index, 2};
    run.finished.reset();
    return run;
  };
  const clbench::Run first = shard(0, 1);
  const RunId id = store.begin_run(first);
  store.finish_run(id, {1, 2}, first.started, {{"load", "1"}});
  EXPECT_THAT(missing_shards(store.run(id)), ElementsAre(2));
  EXPECT_FALSE(store.run(id).finished);

  EXPECT_EQ(store.begin_run(shard(1, 2)), id);
  EXPECT_FALSE(store.run(id).finished);
  EXPECT_EQ(store.run_to_resume(shard(9, 2)).value_or(first).shard.index, 2);
  store.finish_run(id, {2, 2}, first.started, {});
  EXPECT_TRUE(store.run(id).finished);
  EXPECT_EQ(store.run(id).requests.at(0).cases.size(), 2);
  EXPECT_NE(store.begin_run(shard(2, 1)), id);
}

}  // namespace
}  // namespace clbench::testing
