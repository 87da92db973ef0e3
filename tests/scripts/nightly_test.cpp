#include <fmt/format.h>

#include <unistd.h>

#include "tests/scripts/scripts.hpp"

namespace clbench::testing {

using ::testing::HasSubstr;

class NightlyScript : public ::testing::Test {
 protected:
  /// Cases that compile nothing, in both halves of the matrix.
  static constexpr const char* fills =
      " --case 'fill/api/*/n:25' --case 'fill/api/u*' --case 'fill/api/c*' --rounds 1 ";

  Finished night(const std::string& flags = "") {
    return sandbox.shell(script("nightly") + fills + flags);
  }

  Sandbox sandbox;
};

TEST_F(NightlyScript, FailsOnlyForWhatIsNew) {
  sandbox.write("bench.toml", quirk_driver(""));
  EXPECT_EQ(night("--no-trace").status, 0);
  EXPECT_TRUE(exists(sandbox.path() / "report/index.html"));

  sandbox.write("bench.toml", quirk_driver("segv:clCreateBuffer"));
  EXPECT_EQ(night().status, 1);
  EXPECT_THAT(sandbox.read("report/summary.md"), HasSubstr("broke"));
  EXPECT_EQ(night().status, 0);

  sandbox.write("bench.toml", "[[driver]]\nname = 'quirk'\nicd = 'gone.so'\n");
  EXPECT_NE(night().status, 0);
  EXPECT_THAT(sandbox.read("report/summary.md"), HasSubstr("missing"));
}

TEST_F(NightlyScript, BadFlagsAreNeverAGreenNight) {
  sandbox.write("bench.toml", pocl_driver());
  for (const char* flags : {"--typo 1", "--out", "--shard 1/2", "--merge nowhere --label x",
                            "--nights 0", "--label 7"}) {
    EXPECT_EQ(night(flags).status, 2) << flags;
  }
}

TEST_F(NightlyScript, AFileOfTheUsersIsRefusedBeforeTheRun) {
  sandbox.write("bench.toml", pocl_driver());
  for (const std::string name : {"summary.md", "index.html"}) {
    const std::string file = fmt::format("{0}.d/{0}", name);
    sandbox.write(file, "mine");
    EXPECT_EQ(night("--out " + name + ".d").status, 2);
    EXPECT_EQ(sandbox.read(file), "mine");
  }
  EXPECT_FALSE(exists(sandbox.path() / "bench.db"));
}

TEST_F(NightlyScript, AMissingShardFailsTheNight) {
  sandbox.write("bench.toml", pocl_driver());
  sandbox.shell("mkdir 'the shards'");
  EXPECT_EQ(night("--label n --shard 1/2 --db 'the shards/1.db'").status, 0);
  const Finished partial = night("--label n --merge 'the shards'");
  EXPECT_EQ(partial.status, 1);
  EXPECT_THAT(partial.out, HasSubstr("lacks shard 2 of 2"));
  EXPECT_EQ(night("--label n --shard 2/2 --db 'the shards/2.db'").status, 0);
  EXPECT_EQ(night("--label n --merge 'the shards'").status, 0);
}

TEST_F(NightlyScript, NeitherARunByHandNorAClockSetBackHidesAFailure) {
  sandbox.write("bench.toml", quirk_driver(""));
  EXPECT_EQ(night().status, 0);
  EXPECT_THAT(sandbox.read("report/summary.md"), HasSubstr("With no baseline"));
  sandbox.write("bench.toml", quirk_driver("error:clCreateBuffer"));
  sandbox.shell(std::string("bench run --retries 0") + fills + "; bench gate --dry-run");
  const Finished late =
      sandbox.shell("faketime -f -2d " + script("nightly") + fills + "--retries 0");
  EXPECT_EQ(late.status, 1);
  EXPECT_THAT(late.out, HasSubstr("New in run 3"));
  EXPECT_THAT(late.err, HasSubstr("the clock is behind"));
}

TEST_F(NightlyScript, ADamagedShardCostsOnlyItselfAndJoinsWhenRunAgain) {
  sandbox.write("bench.toml", pocl_driver());
  night("--label n --shard 1/2 --db s/1.db");
  night("--label n --shard 2/2 --db s/2.db");
  sandbox.shell("truncate -s 9000 s/2.db");
  const Finished partial = night("--label n --merge s");
  EXPECT_EQ(partial.status, 1);
  EXPECT_THAT(partial.err, HasSubstr("a shard is left out: s/2.db"));
  for (const auto& [settings, status] :
       {std::pair{std::string("[[driver]]\nname = 'pocl'\nicd = 'gone.so'\n"), 1},
        {pocl_driver(), 0}}) {
    sandbox.write("bench.toml", settings);
    sandbox.shell("rm s/2.db");
    night("--label n --shard 2/2 --db s/2.db");
    const Finished merged = night("--label n --merge s");
    EXPECT_EQ(merged.status, status) << merged.out << merged.err;
  }
  EXPECT_EQ(sandbox.bench({"runs", "--format", "json"}).json()["runs"].size(), 1);
}

TEST_F(NightlyScript, ADriverIsTimedBesideItsBaselineInEveryShard) {
  sandbox.write("bench.toml",
                pocl_driver("main") + "baseline = 'stabel'\n" + pocl_driver("stable"));
  EXPECT_THAT(night().err, HasSubstr("not 'stabel'; did you mean 'stable'?"));
  sandbox.write("bench.toml",
                pocl_driver("main") + "baseline = 'stable'\n" + pocl_driver("stable"));
  for (const std::string label : {"a", "b"}) {
    for (const std::string shard : {"1", "2"})
      night(fmt::format("--driver main --label {0} --shard {1}/2 --db {0}/{1}.db", label, shard));
    night(fmt::format("--threshold 10000 --label {0} --merge {0}", label));
  }
  const auto gate = sandbox.bench({"gate", "--threshold", "10000", "--format", "json"}).json();
  ASSERT_GE(gate["comparison"]["cases"].size(), 4);
  for (const auto& one : gate["comparison"]["cases"]) EXPECT_EQ(one["reason"], "baseline") << one;
}

using FullSlurm = NightlyScript;

TEST_F(FullSlurm, AJobArrayBecomesOneJudgedRun) {
  if (geteuid() != 0 || sandbox.shell("command -v slurmctld").status != 0) {
    GTEST_SKIP() << "needs root, and the packages that `scripts/slurm-local --help` names";
  }
  const auto submit = [&] {
    return sandbox.shell(script("slurm-local") + script("slurm-nightly") + "--shards 2 --wait" +
                         fills);
  };
  sandbox.write("bench.toml", quirk_driver(""));
  const Finished first = submit();
  ASSERT_EQ(first.status, 0) << first.out << first.err;
  EXPECT_EQ(sandbox.bench({"show", "--format", "json"}).json()["results"].size(),
            sandbox
                .run({"--db", "whole.db", "--case", "fill/api/*/n:25", "--case", "fill/api/[uc]*",
                      "--rounds", "1"})
                .size());
  EXPECT_TRUE(exists(sandbox.path() / "report/index.html"));

  sandbox.write("bench.toml", quirk_driver("segv:clCreateBuffer"));
  const Finished second = submit();
  EXPECT_EQ(second.status, 1) << second.out << second.err;
  EXPECT_THAT(second.out, HasSubstr("broke"));
  EXPECT_EQ(sandbox.bench({"runs", "--format", "json"}).json()["runs"].size(), 2);
}

}  // namespace clbench::testing
