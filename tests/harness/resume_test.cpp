#include <fmt/format.h>

#include <random>
#include <set>

#include "support/stopwatch.hpp"
#include "support/text.hpp"
#include "tests/harness/stored.hpp"

namespace clbench::testing {
namespace {

constexpr int counted_cases = 30;

/// Commands that each note in `ran` that they did.
std::string counting_settings() {
  std::string settings = pocl_driver();
  for (int i = 0; i < counted_cases; ++i) {
    settings += fmt::format(
        "[[command]]\nname = 'c{0}'\nargv = ['sh', '-c', 'echo command/c{0} >>ran']\n", i);
  }
  return settings;
}

std::set<std::string> stored_cases(const Sandbox& box) {
  const Finished shown = box.shell("bench show --format json");
  std::set<std::string> cases;
  if (shown.out.empty()) return cases;  // killed before the run began
  const auto run = shown.json();
  for (const auto& result : run.at("results")) cases.insert(result.at("case").get<std::string>());
  return cases;
}

void survives_kills(int kills) {
  const std::string run = "bench run --suite user --rounds 1";
  const Sandbox trial;
  trial.write("bench.toml", counting_settings());
  const Stopwatch whole;
  ASSERT_EQ(trial.shell(run).status, 0);
  std::uniform_real_distribution moment(0.001, whole.elapsed().count());
  std::mt19937 random(2026);
  int cut_short = 0;
  for (int tries = 0; cut_short < kills && tries < 10 * kills; ++tries) {
    const Sandbox box;
    box.write("bench.toml", counting_settings());
    const Finished killed = box.shell(fmt::format(
        "timeout --foreground --preserve-status -s KILL {:.4f} {}", moment(random), run));
    ASSERT_THAT(killed.status, ::testing::AnyOf(0, 128 + SIGKILL)) << killed.err;
    const std::set<std::string> stored = stored_cases(box);
    cut_short += static_cast<int>(stored.size() < counted_cases);
    if (exists(box.path() / "bench.db")) {
      EXPECT_EQ(box.shell("sqlite3 bench.db 'PRAGMA integrity_check'").out, "ok\n");
    }
    for (const auto word : split(killed.err, " \n")) {
      EXPECT_TRUE(!word.starts_with("command/") || stored.contains(std::string(word))) << word;
    }

    const Finished resumed = box.shell(": >ran; " + run + " --resume");
    EXPECT_EQ(resumed.status, 0) << resumed.err;
    EXPECT_EQ(stored_cases(box).size(), std::size_t{counted_cases});
    const std::string ran = box.read("ran");
    for (const auto id : split(ran, "\n")) EXPECT_FALSE(stored.contains(std::string(id))) << id;
    const auto runs = store::Store::open_to_read(box.path() / "bench.db").runs();
    ASSERT_EQ(runs.size(), 1U);
    EXPECT_TRUE(runs[0].finished);
  }
  EXPECT_EQ(cut_short, kills);
}

TEST(Resume, FinishesARunKilledAtAnyMoment) { survives_kills(4); }
TEST(FullResume, FinishesAHundredKilledRuns) { survives_kills(100); }

TEST(Resume, WithNoFlagsTakesTheInterruptedRunAndItsOptions) {
  const Sandbox box;
  box.write("bench.toml", counting_settings() +
                              "[[command]]\nname = 'killer'\nargv = ['sh', '-c', 'echo >>tries; [ "
                              "-e done ] || { touch done; kill -9 $PPID; }']\n");
  EXPECT_EQ(box.shell("bench run --suite user --label night --rounds 2").status, 128 + SIGKILL);
  const std::set<std::string> stored = stored_cases(box);
  ASSERT_FALSE(stored.empty());
  EXPECT_EQ(box.shell(": >ran; : >tries; bench run --resume").status, 0);
  EXPECT_EQ(box.read("tries"), "\n\n");
  const std::string ran = box.read("ran");
  EXPECT_EQ(split(ran, "\n").size(), 2 * (counted_cases - stored.size()));
  EXPECT_EQ(
      box.shell("sqlite3 bench.db 'SELECT count(*), label FROM runs; SELECT count(*) FROM results'")
          .out,
      "1|night\n31\n");
}

TEST(Runs, SeveralWriteToOneDatabaseWhileAnotherCommandReads) {
  const Sandbox box;
  box.write("bench.toml", counting_settings());
  const Finished finished = box.shell(
      "for i in 1 2 3; do (bench run --suite user --rounds 1 >/dev/null 2>log$i; echo $? >>ends) & "
      "done\n"
      "until grep -qs pass log1 || [ -s ends ]; do sleep 0.01; done\n"
      "until [ \"$(cat ends 2>/dev/null | wc -l)\" = 3 ]; do bench show >/dev/null || exit; done\n"
      "cat ends; sqlite3 bench.db 'SELECT count(DISTINCT run), count(*) FROM results'");
  EXPECT_EQ(finished.out, "0\n0\n0\n3|90\n") << finished.err << box.read("log1");
}

TEST(Resume, FinishesARunThatFilledTheDisk) {
  const Sandbox box;
  box.write("bench.toml", counting_settings());
  const std::string run = "bench run --suite user --rounds 1";
  // A limit on the size of files fills the disk for one process, and needs no root.
  const Finished full = box.shell("trap '' XFSZ; ulimit -f 1600; " + run);
  EXPECT_EQ(full.status, 2);
  EXPECT_THAT(full.err, ::testing::ContainsRegex("bench.db: .*disk"));
  const std::size_t reported = std::ranges::count(full.err, '[');
  EXPECT_GT(reported, 0U);
  EXPECT_EQ(stored_cases(box).size(), reported);
  EXPECT_EQ(box.shell(run + " --resume").status, 0);
  EXPECT_EQ(
      box.shell("sqlite3 bench.db 'PRAGMA integrity_check; SELECT count(*) FROM results'").out,
      "ok\n30\n");
}

TEST(Shards, AreTheSameOnEveryHostAndInEveryRelease) {
  std::vector<int> shards;
  for (const char* id : {quick_case, other_quick_case, kernel_case, "matmul/tuned/f32/n:1000"})
    shards.push_back(shard_of(id, 1000));
  EXPECT_THAT(shards, ::testing::ElementsAre(267, 351, 102, 882));
}

TEST(Shards, SplitTheCasesAndMergeIntoOneRun) {
  const Sandbox box;
  box.write("bench.toml", counting_settings());
  ASSERT_EQ(box.shell("for i in 1 2 3; do bench run --suite user --rounds 1 --label n --shard $i/3 "
                      "--db $i.db || exit; done")
                .status,
            0);
  EXPECT_EQ(box.shell("sort -u ran | wc -l; wc -l <ran").out, "30\n30\n");
  box.shell("bench merge 3.db 1.db");
  EXPECT_THAT(box.shell("bench show n").out, ::testing::HasSubstr("missing"));
  box.shell("bench merge 2.db");
  EXPECT_EQ(stored_results(box).size(), std::size_t{counted_cases});
}

}  // namespace
}  // namespace clbench::testing
