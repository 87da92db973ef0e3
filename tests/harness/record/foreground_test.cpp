// A recorded program runs as it would alone, and the recording replaces nothing of the user's.

#include <SQLiteCpp/SQLiteCpp.h>

#include "harness/capture/recording/file.hpp"
#include "results/driver_variables.hpp"
#include "tests/harness/record/recorded.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

/// Runs a bash script, in which `$run` starts a program, once plainly and once under `record`.
void expect_same_as_alone(const std::string& script, const std::string& part) {
  const auto output_with = [&](const std::string& run) {
    const Sandbox box;
    box.write("script", script);
    return box.shell(fmt::format("run='{}' timeout 60 bash script", run)).out;
  };
  const std::string alone = output_with("");
  EXPECT_THAT(alone, HasSubstr(part));
  EXPECT_EQ(output_with("bench record --out a.clrec --"), alone);
}

TEST(RecordedProgram, HasItsDescriptorsLimitsSignalSettingsAndVariables) {
  expect_same_as_alone(R"sh(
    $run cat <(echo given) /dev/fd/3 3<<<three
    $run ls /proc/self/fd 7</dev/null
    $run sh -c 'echo one; echo two >&2; echo three' 2>&1 | head -3
    $run sh -c '[ -f /dev/stdout ] && [ -f /dev/stderr ] && echo files' >out 2>err; cat out
    ulimit -S -c hard; trap '' USR1 PIPE HUP
    $run env --list-signal-handling true 2>&1 | grep -E "IGNORE|BLOCK"
    $run cat /proc/self/{limits,oom_score_adj}
    env 'odd.name=kept' $run printenv odd.name)sh",
                       "given\nthree");
}

TEST(RecordedProgram, LosesItsReaderWhenThePipeCloses) {
  expect_same_as_alone("$run yes | head -1; echo ended", "y\nended");
}

TEST(RecordedProgram, GetsEachSignalOnceWhetherBenchOrTheGroupIsSentIt) {
  expect_same_as_alone(R"sh(
    set -m
    $run bash -c 'trap "echo usr1 >>log" USR1; trap "echo saved >>log; exit" TERM
                  mkfifo idle; exec 3<>idle; : >log; while :; do read -t 0.05 -u 3; done' &
    seen() { until [ -e log ] && [ "$(wc -l <log)" -ge "$1" ]; do sleep 0.05; done; sleep 0.5; }
    seen 0; kill -USR1 $!; seen 1; kill -USR1 -- -$!; seen 2; kill -TERM $!; wait $!; cat log)sh",
                       "usr1\nusr1\nsaved\n");
}

TEST(RecordedProgram, HasTheTerminalAndStopsAndGoesOnUnderJobControl) {
  expect_same_as_alone(R"sh(
    cat >app <<'END'
[ -t 0 ] && [ -t 1 ] && [ -t 2 ] && : </dev/tty && echo terminal >>log
kill -TSTP 0; echo continued >>log
END
    echo 'set -m; $run sh app; echo stopped >>log; fg; echo "ended $?" >>log' >job
    script -qec 'bash job' /dev/null >/dev/null; cat log)sh",
                       "terminal\nstopped\ncontinued\nended 0\n");
}

TEST(RecordedProgram, ThatIgnoresInterruptsEndsAsAHangAtTheThird) {
  const Sandbox box;
  box.shell(
      "bench record --out a.clrec -- sh -c 'trap \"\" TERM; touch up; sleep 600' & "
      "until [ -e up ]; do sleep 0.05; done; while kill $!; do sleep 0.3; done & wait");
  EXPECT_EQ(box.shell("bench show a.clrec --format json").json()["status"], "timeout");
}

TEST(RecordedProgram, HasItsLastOutputKeptFromAFile) {
  const Sandbox box;
  box.shell(
      "echo earlier >log; bench record --out a.clrec -- sh -c 'echo $0 >&2; exit 3' why 2>>log");
  EXPECT_EQ(recording::RecordingFile(box.path() / "a.clrec").summary().failure.value().output,
            "why\n");
}

TEST(RecordOut, IsRefusedBeforeTheProgramStartsUnlessItIsARecording) {
  const Sandbox box;
  box.write("mine.c", "a week of work");
  box.shell("mkfifo pipe");
  for (const std::string out : {"mine.c", "pipe", ".", "/dev/null"})
    EXPECT_EQ(box.shell("bench record --out " + out + " -- touch ran").status, 2) << out;
  EXPECT_EQ(box.read("mine.c"), "a week of work");
  EXPECT_FALSE(exists(box.path() / "ran"));
}

TEST(RecordOut, KeepsItsModeAndIsNeverReplacedByAnEmptierRecording) {
  const Sandbox box;
  recorded(box, "true");
  box.shell("chmod 600 a.clrec; bench record --driver pocl --out a.clrec -- recorded-app add");
  EXPECT_EQ(box.shell("stat -c %a a.clrec").out, "600\n");
  const Finished mistyped = box.shell("bench record --out a.clrec -- recorded-app");
  EXPECT_EQ(mistyped.status, 2);
  EXPECT_THAT(mistyped.err, HasSubstr("The new recording is a-2.clrec"));
  EXPECT_EQ(box.shell("bench show a.clrec --format json").json()["recorded"], 1);
}

TEST(DriverVariables, AreKnownByNameOrByASwitchsValueAndNeverByPrefixAlone) {
  EXPECT_TRUE(is_driver_variable("POCL_WORK_GROUP_METHOD", "cbs"));
  EXPECT_TRUE(is_driver_variable("CL_CONFIG_CPU_FORCE_PRIVATE_MEM_SIZE", "16MB"));
  EXPECT_TRUE(is_driver_variable("POCL_A_NEW_SWITCH", "0"));
  EXPECT_FALSE(is_driver_variable("LP_PASSWORD", "hunter2"));
  EXPECT_FALSE(is_driver_variable("MESA_PIN", "1234"));
  EXPECT_FALSE(is_driver_variable("VERBOSE", "1"));
}

TEST(DriverVariables, ACredentialInTheSettingsReachesTheProgramAndNoOutput) {
  const Sandbox box;
  box.write("bench.toml", pocl_driver() + "env = { License_Key = 'hunter2' }\n");
  box.write("app.sh", "echo $License_Key >>seen; exit 1");
  box.shell(
      "mkdir out; cp bench.toml out; bench run --db out/bench.db --retries 0 -- sh app.sh; "
      "bench record --driver $(bench devices --format json | jq -r '.drivers[0].name') "
      "--format json --out out/a.clrec -- sh app.sh >out/record.json; "
      "bench doctor --format markdown >out/doctor.md; cd out; "
      "bench show a.clrec >show.txt; bench report --out pages; "
      "bench repro $(bench crashes --format json | jq -r '.signatures[0].id') --out bug");
  EXPECT_EQ(box.read("seen"), "hunter2\nhunter2\n");
  EXPECT_EQ(box.shell("grep -rl hunter2 out").out, "out/bench.toml\n");
  for (const char* file : {"out/bug/report.md", "out/show.txt"})
    EXPECT_THAT(box.read(file), HasSubstr("(hidden)")) << file;
}

TEST(DriverVariables, ThatAreForeignAreNeitherStoredNorReadBack) {
  const Sandbox box;
  box.write("bench.toml", pocl_driver() + "env = { POCL_NAMED = 'by-the-user' }\n");
  box.shell(
      "export LP_PASSWORD=hunter2 LP_PERF=texmem; bench run --rounds 1 -- false; "
      "bench record --out a.clrec -- true");
  EXPECT_THAT(box.read("bench.db"), Not(HasSubstr("hunter2")));
  const auto stored = [&] {
    return box
        .shell(
            "bench repro $(bench crashes --format json | jq -r '.signatures[0].id') --out bug; cat "
            "bug/report.md")
        .out;
  };
  EXPECT_THAT(stored(), HasSubstr("by-the-user"));
  // This is how release 1.1.0 stored a variable that merely had a driver's prefix.
  SQLite::Database(box.path() / "bench.db", SQLite::OPEN_READWRITE)
      .exec(
          "UPDATE content SET data = CAST(json_remove(CAST(data AS TEXT), "
          "'$.variables_named_by_user') AS BLOB) WHERE id IN (SELECT id FROM target)");
  EXPECT_THAT(stored(), ::testing::AllOf(HasSubstr("texmem"), Not(HasSubstr("by-the-user"))));
  recording::write_recording(box.path() / "old.clrec", {.environment = {{"MESA_TOKEN", "hunter2"}}},
                             {});
  EXPECT_THAT(box.shell("bench show a.clrec; bench show old.clrec").out,
              ::testing::AllOf(HasSubstr("LP_PERF=texmem"), Not(HasSubstr("hunter2"))));
}

}  // namespace
}  // namespace clbench::testing
