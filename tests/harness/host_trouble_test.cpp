// The host's trouble is no driver's bug, and no pass either.
#include "tests/harness/stored.hpp"

#include <gmock/gmock.h>

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;

void expect_unblamed(const Result& result, const char* cause) {
  EXPECT_EQ(result.status, Status::error) << result.detail;
  EXPECT_THAT(result.detail, HasSubstr(cause));
  EXPECT_FALSE(result.timing);
}

TEST(HostTrouble, AProcessKilledFromOutsideIsNoCrash) {
  expect_unblamed(command_results(Sandbox(), shell_entry("a", "kill -KILL $$")).at(0),
                  "killed from outside");
}

TEST(HostTrouble, AFailureUnderATightLimitNamesTheLimit) {
  const Sandbox box;
  box.write("bench.toml",
            pocl_driver() + shell_entry("a", "kill -ABRT $$") + shell_entry("b", "true"));
  EXPECT_EQ(box.shell("ulimit -n 60; bench run --suite user --rounds 1 --retries 0").status, 1);
  expect_unblamed(stored_results(box).at(0), "ulimit -n");
  EXPECT_EQ(stored_results(box).at(1).status, Status::pass);
  box.shell("bench run --suite user --rounds 1 --retries 0");
  EXPECT_EQ(stored_results(box).at(0).status, Status::crash);
}

TEST(HostTrouble, ADriverReplacedInMidRunGetsNoTime) {
  const Sandbox box;
  ASSERT_EQ(box.shell("cp " CLBENCH_BUILD_DIR "/tests/libquirk-driver.so libmine.so").status, 0);
  const auto results =
      results_of(box,
                 "[[driver]]\nname = 'mine'\nicd = './libmine.so'\n" +
                     shell_entry("upgrade", "cp libmine.so new; mv new libmine.so"),
                 "--suite user --rounds 2");
  expect_unblamed(results.at(0), "libmine.so was replaced or removed");
}

TEST(HostTrouble, ASuspendedRunTimesTheAttemptAgain) {
  const Sandbox box;
  const auto results = command_results(box,
                                       shell_entry("a",
                                                   "echo >>tries; [ -e once ] || { touch once; "
                                                   "kill -STOP $PPID; sleep 3; kill -CONT $PPID; }",
                                                   "trace = false"),
                                       "--timeout 2");
  EXPECT_EQ(results.at(0).status, Status::pass) << results.at(0).detail;
  EXPECT_EQ(box.read("tries"), "\n\n\n");
}

TEST(HostTrouble, AMissingTmpdirIsNamed) {
  const Sandbox box;
  box.write("bench.toml", pocl_driver());
  const Finished finished = box.shell("TMPDIR=$PWD/nosuch bench run");
  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.err, HasSubstr("TMPDIR"));
}

TEST(HostTrouble, TwoRunsOnOneDatabaseNeverTimeAtOnce) {
  const Sandbox box;
  box.write("bench.toml",
            pocl_driver() + shell_entry("a", "mkdir busy && sleep 0.5 && rmdir busy"));
  EXPECT_EQ(box.shell("run='bench run --suite user --rounds 2 --retries 0'; $run & $run && wait $!")
                .status,
            0);
}

TEST(HostTrouble, ARunThatSkippedEverythingDoesNotPass) {
  const Sandbox box;
  box.write("bench.toml", pocl_driver() + shell_entry("a", "exit 77"));
  const Finished finished = box.shell("bench run --suite user");
  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.err, HasSubstr("every case was skipped"));
}

TEST(HostTrouble, ResumingTriesAnUnusableDriverAgainAndMissesALostCase) {
  const Sandbox box;
  const std::string killer = shell_entry("a", "[ -e once ] || { touch once; kill -9 $PPID; }");
  box.write("bench.toml",
            pocl_driver() + quirk_driver("no-device") + killer + shell_entry("b", "true"));
  ASSERT_EQ(box.shell("bench run --suite user --rounds 1 --case command/a --case command/b").status,
            137);
  box.write("bench.toml", pocl_driver() + quirk_driver("") + killer + shell_entry("c", "true"));
  const Finished resumed = box.shell("bench run --resume");
  EXPECT_EQ(box.shell("sqlite3 bench.db \"SELECT driver FROM results WHERE case_id = 'command/a' "
                      "AND status = 'pass' ORDER BY 1\"")
                .out,
            "pocl\nquirk\n");
  EXPECT_THAT(resumed.err, HasSubstr("command/b is no longer among the cases"));
}

TEST(Escapes, TheMemoryLimitCoversAProgramsChildren) {
  const auto results = command_results(
      Sandbox(), shell_entry("a", "(head -c 400M /dev/zero; sleep 30) | tail; exit"),
      "--memory-limit 150");
  EXPECT_THAT(results.at(0).detail, HasSubstr("more than 150 MB"));
}

TEST(Escapes, NoDaemonAndNoReadOnlyFolderOutlivesItsCase) {
  const Sandbox box;
  box.write("bench.toml",
            pocl_driver() + shell_entry("a",
                                        "mkdir -p $TMPDIR/a/b; chmod -R a-w $TMPDIR/a; setsid env "
                                        "-i sleep 60 & echo $! >pid; sleep 0.2",
                                        "trace = false"));
  EXPECT_EQ(box.shell("mkdir tmp; TMPDIR=$PWD/tmp bench run --suite user --rounds 1").status, 0);
  EXPECT_TRUE(eventually([&] { return is_gone(std::stoi(box.read("pid"))); }));
  EXPECT_TRUE(is_empty(box.path() / "tmp"));
}

TEST(Escapes, VariablesThatChangeResultsAreRecordedAndOthersAreNotObeyed) {
  const Sandbox box;
  box.write("bench.toml",
            pocl_driver() + shell_entry("a", "[ $AMD_COMGR_CACHE_DIR = $POCL_CACHE_DIR ]"));
  EXPECT_EQ(box.shell(fmt::format(
                          "POCL_WORK_GROUP_METHOD=loops BENCHMARK_LIST_TESTS=true "
                          "BENCHMARK_OUT=$PWD/mine bench run --rounds 1 --case command/a --case {}",
                          quick_case))
                .status,
            0);
  EXPECT_EQ(stored_results(box).at(0).target->driver.environment.at("POCL_WORK_GROUP_METHOD"),
            "loops");
  EXPECT_FALSE(exists(box.path() / "mine"));
}

}  // namespace

}  // namespace clbench::testing
