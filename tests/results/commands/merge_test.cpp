#include <algorithm>
#include <random>

#include "tests/results/commands/stored.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;

class Merge : public StoredTest {
 protected:
  /// Stores one shard of a run of twelve cases, a third of which crash.
  void store_shard(const std::string& file, Shard shard, const std::string& label = "night",
                   int day = 0) const {
    std::vector<Result> results;
    for (int i = 0; i < 12; ++i) {
      const std::string id = "fill/n:" + std::to_string(i);
      results.push_back(i % 3 == 0 ? crashed_in("fold", id) : sample_pass(id, "a"));
    }
    clbench::Run run = run_for(day, results);
    run.label = label;
    run.shard = shard;
    run.started += std::chrono::seconds(shard.index);
    std::erase_if(results, [&](const Result& result) {
      return shard_of(result.case_id, shard.count) != shard.index;
    });
    store(run, results, file);
  }
};

/// Every run and result by its keys, which are the same in every database.
std::vector<std::string> keys_in(const store::Store& store) {
  std::vector<std::string> keys;
  for (const Run& run : store.runs()) {
    keys.push_back(run.key + (run.finished ? " finished" : ""));
    for (const Result& result : store.results(run.id))
      keys.push_back(result.key + std::to_string(result.failures.size()));
  }
  return keys;
}

TEST_F(Merge, ShardsBecomeOneRunAndAMissingOneIsReported) {
  for (const int index : {1, 2, 3}) store_shard(std::to_string(index) + ".db", {index, 3});
  EXPECT_THAT(sandbox.bench({"merge", "3.db", "1.db"}).err, HasSubstr("shard 2 of 3 missing"));
  const auto partial = json({"show"});
  EXPECT_EQ(partial["missing_shards"], nlohmann::json({2}));
  EXPECT_EQ(partial["missing"].size(), json({"show", "--db", "2.db"})["results"].size());
  EXPECT_THAT(output({"export", "--format", "junit"}),
              HasSubstr("no result: shard 2 of 3 missing"));

  EXPECT_EQ(json({"merge", "2.db"})["runs_added"], 0);
  const auto whole = json({"show"});
  EXPECT_EQ(whole["results"].size(), 12);
  EXPECT_TRUE(whole["missing"].empty());
  EXPECT_EQ(output({"merge", "1.db", "2.db", "bench.db"}),
            "Added 0 runs and 0 results to bench.db.\n");
  EXPECT_EQ(json({"show"}), whole);
}

TEST_F(Merge, RefusesTwoDifferentShardsWithOneIndexAndKeepsNeither) {
  store(5, {sample_pass("fill/n:1", "a")});
  store_shard("first.db", {1, 2});
  store_shard("again.db", {1, 2});
  EXPECT_THAT(refusal({"merge", "first.db", "again.db"}), HasSubstr("shard 1/2"));
  EXPECT_EQ(json({"runs"})["runs"].size(), 1);
}

TEST_F(Merge, AMistypedFileCreatesNothing) {
  EXPECT_THAT(refusal({"merge", "absent.db"}), HasSubstr("absent.db: there is no such database"));
  EXPECT_TRUE(std::filesystem::is_empty(sandbox.path()));
}

TEST_F(Merge, AnyOrderGroupingAndRepetitionGivesTheSameResults) {
  std::vector<std::filesystem::path> files;
  const auto next_file = [&] {
    return files.emplace_back(sandbox.path() / (std::to_string(files.size()) + ".db")).string();
  };
  for (const int index : {1, 2, 3}) store_shard(next_file(), {index, 3}, "monday");
  for (const int index : {1, 3}) store_shard(next_file(), {index, 3}, "tuesday", 1);
  for (const int day : {2, 3}) store_shard(next_file(), {1, 1}, "", day);
  store::Store at_once = store::Store::open_to_write(sandbox.path() / "all.db");
  ASSERT_EQ(at_once.merge(files).runs, 4);

  std::mt19937 random(1);
  for (int trial = 0; trial < 12; ++trial) {
    const TemporaryFolder folder;
    store::Store merged = store::Store::open_to_write(folder.path() / "merged.db");
    store::Store between = store::Store::open_to_write(folder.path() / "between.db");
    std::ranges::shuffle(files, random);
    for (const auto& file : files) {
      const auto route = random() % 3;
      if (route != 0) merged.merge({file});
      if (route != 1) between.merge({file});
      if (random() % 4 == 0) merged.merge({folder.path() / "between.db"});
    }
    merged.merge({folder.path() / "between.db"});
    ASSERT_EQ(keys_in(merged), keys_in(at_once)) << "trial " << trial;
  }
}

}  // namespace
}  // namespace clbench::testing
