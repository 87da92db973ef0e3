#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <random>

#include "support/stopwatch.hpp"
#include "tests/results/commands/stored.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

class Survival : public StoredTest {
 protected:
  void store_nights(const std::string& file, int nights, int cases) const {
    for (int day = 0; day < nights; ++day) {
      std::vector<Result> results;
      results.reserve(static_cast<std::size_t>(cases));
      for (int i = 0; i < cases; ++i)
        results.push_back(sample_pass(fmt::format("fill/n:{}", i), "a"));
      store(day, results, file);
    }
  }

  /// "ok" if the file is sound, then how many results it holds.
  std::string state_of(const std::string& file = "bench.db") const {
    return sandbox
        .shell("sqlite3 " + file +
               " 'PRAGMA integrity_check; PRAGMA foreign_key_check; SELECT count(*) FROM results'")
        .out;
  }

  /// Each command is refused for the cause, and the folder stays as it was.
  void expect_untouched(const std::string& cause) const {
    store(0, {sample_pass("fill/n:1", "a")}, "other.db");
    const std::string before = sandbox.shell("cksum *").out;
    for (const char* command : {"show", "runs", "crashes", "export", "history", "gate", "run"})
      EXPECT_THAT(refusal({command}), HasSubstr("bench.db: " + cause));
    EXPECT_THAT(refusal({"exclude", "1"}), HasSubstr("bench.db: " + cause));
    EXPECT_THAT(refusal({"merge", "other.db"}), HasSubstr("bench.db: " + cause));
    EXPECT_THAT(refusal({"merge", "bench.db", "--db", "other.db"}),
                HasSubstr("bench.db: " + cause));
    EXPECT_EQ(sandbox.shell("cksum *").out, before);
  }

  /// Kills merges at seeded moments from their start to just past their end, into a new database
  /// and into one that holds a result.
  void kill_merges(int kills) const {
    store_nights("source.db", 10, 200);
    store(99, {crashed_in("fold", "kernel/x")}, "start.db");
    const Stopwatch merging;
    output({"merge", "source.db", "--db", "trial.db"});
    const std::chrono::duration<double> whole = merging.elapsed();
    std::mt19937 random(1);
    int interrupted = 0;
    for (int i = 0; interrupted < kills && i < 10 * kills; ++i) {
      const int had = i % 2;
      const double delay = std::uniform_real_distribution(0.001, 1.1 * whole.count())(random);
      const Finished merge =
          sandbox.shell(fmt::format("rm -f bench.db*; {} timeout --foreground --preserve-status -s "
                                    "KILL {:.4f} bench merge source.db",
                                    had == 1 ? "cp start.db bench.db;" : "", delay));
      ASSERT_THAT(merge.status, ::testing::AnyOf(0, 128 + SIGKILL)) << merge.err;
      interrupted += merge.status != 0 ? 1 : 0;
      if (had == 1 || !merge.out.empty()) {
        const std::size_t runs = json({"runs"})["runs"].size() - static_cast<std::size_t>(had);
        ASSERT_TRUE(runs == 10 || (runs == 0 && merge.out.empty()))
            << runs << " runs after " << delay << " s";
        ASSERT_EQ(state_of(), fmt::format("ok\n{}\n", had + 200 * runs));
      }
      output({"merge", "source.db"});
      ASSERT_EQ(state_of(), fmt::format("ok\n{}\n", had + 2000)) << "after " << delay << " s";
    }
    EXPECT_EQ(interrupted, kills);
  }
};

using FullSurvival = Survival;

TEST_F(Survival, KilledMergesAddAllOrNothing) { kill_merges(4); }
TEST_F(FullSurvival, AHundredKilledMergesAddAllOrNothing) { kill_merges(100); }

TEST_F(Survival, SeveralWritersShareANewDatabaseWithAReader) {
  for (int i = 1; i <= 4; ++i) store_nights(fmt::format("{}.db", i), 3, 50);
  const Finished all = sandbox.shell(R"(
    for i in 1 2 3 4; do bench merge $i.db >/dev/null & writers="$writers $!"; done
    until [ -e bench.db ]; do sleep 0.01; done
    for i in 1 2 3 4 5 6; do bench runs >/dev/null || exit; done
    for writer in $writers; do wait $writer || exit; done)");
  EXPECT_EQ(all.status, 0) << all.err;
  EXPECT_EQ(state_of(), "ok\n600\n");
}

TEST_F(Survival, AFullDiskLosesNothing) {
  store(99, {sample_pass("fill/n:1", "a")});
  store_nights("source.db", 10, 200);
  // A limit on the size of files fills the disk for one process, and needs no root.
  const Finished merge = sandbox.shell("trap '' XFSZ; ulimit -f 600; bench merge source.db");
  EXPECT_EQ(merge.status, 2);
  EXPECT_THAT(merge.err, ::testing::ContainsRegex("bench.db: .*disk"));
  EXPECT_EQ(state_of(), "ok\n1\n");
  EXPECT_EQ(sandbox.shell("trap '' XFSZ; ulimit -f 8; bench show").status, 0);
  const Finished printing = sandbox.shell("bench export > /dev/full");
  EXPECT_EQ(printing.status, 2);
  EXPECT_THAT(printing.err, HasSubstr("could not be written"));
}

TEST_F(Survival, AReadOnlyDatabaseIsReadAndNotWritten) {
  store(0, {sample_pass("fill/n:1", "a")}, "kept/bench.db");
  store(1, {sample_pass("fill/n:1", "a")}, "other.db");
  // Root ignores permissions unless it gives that power up.
  const std::string bench = geteuid() == 0 ? "setpriv --bounding-set -dac_override bench" : "bench";
  for (const char* paths : {"kept/bench.db", "kept/bench.db kept"}) {
    sandbox.shell(std::string("chmod a-w ") + paths);
    EXPECT_THAT(sandbox.shell(bench + " show --db kept/bench.db").out, HasSubstr("a: 1 pass"));
    EXPECT_THAT(sandbox.shell(bench + " merge other.db --db kept/bench.db").err,
                HasSubstr("read-only"));
    EXPECT_THAT(sandbox.shell(bench + " run --db kept/bench.db").err, HasSubstr("read-only"));
    EXPECT_EQ(sandbox.shell("ls kept; chmod -R u+w kept").out, "bench.db\n");
  }
}

TEST_F(Survival, ReadOnlyMediaWithALiveLogIsReadWhole) {
  store(0, {sample_pass("fill/n:1", "a")});
  const std::string bench = geteuid() == 0 ? "setpriv --bounding-set -dac_override bench" : "bench";
  sandbox.shell(
      "mkdir kept; sqlite3 bench.db \"UPDATE run SET label = 'in-the-log'\" '.shell cp bench.db "
      "bench.db-wal kept'; chmod -R a-w kept");
  const Finished shown = sandbox.shell(bench + " runs --db kept/bench.db; chmod -R u+w kept");
  EXPECT_THAT(shown.out, HasSubstr("in-the-log")) << shown.err;
}

TEST_F(Survival, AFileThatIsNoDatabaseIsLeftAlone) {
  sandbox.write("bench.db", "my notes\n");
  expect_untouched("this is not a clbench database");
}

TEST_F(Survival, AnotherProgramsDatabaseIsLeftAlone) {
  sandbox.shell("sqlite3 bench.db 'PRAGMA journal_mode = WAL; CREATE TABLE run (id)'");
  expect_untouched("this is not a clbench database");
}

TEST_F(Survival, ANewerReleasesDatabaseIsLeftAlone) {
  store(0, {});
  sandbox.shell("sqlite3 bench.db 'PRAGMA user_version = 999'");
  expect_untouched("this database was written by a newer release");
}

TEST_F(Survival, ATruncatedDatabaseIsCalledDamaged) {
  store_nights("bench.db", 2, 200);
  sandbox.shell("truncate -s 20000 bench.db");
  EXPECT_THAT(refusal({"show"}), HasSubstr("damaged"));
}

TEST_F(Survival, ReadingAPathThatDoesNotExistCreatesNothing) {
  for (const char* command : {"show", "runs", "crashes", "export", "history", "gate"}) {
    EXPECT_THAT(refusal({command, "--db", "no/such.db"}),
                StartsWith("bench: no/such.db: there is no such database"));
  }
  refusal({"report", "--out", "pages"});
  EXPECT_TRUE(std::filesystem::is_empty(sandbox.path()));
}

TEST_F(Survival, PathsMayHoldAnyLetters) {
  store(0, {sample_pass("fill/n:1", "a")}, "é x/a?b#%41.db");
  output({"merge", "é x/a?b#%41.db", "--db", "file:ü ber/c.db"});
  output({"report", "--db", "file:ü ber/c.db", "--out", "Ω pages"});
  EXPECT_THAT(sandbox.read("Ω pages/matrix.html"), HasSubstr("fill/n:1"));
}

}  // namespace
}  // namespace clbench::testing
