#include "tests/harness/record/recorded.hpp"

namespace clbench::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(Record, KeepsEveryKindOfMemoryAndChangesNoResult) {
  const Sandbox box;
  box.write("headers/step.h", "#define STEP 11\n");
  box.write("bench.toml", pocl_driver());
  const Finished under =
      box.shell("OCL_ICD_VENDORS=pocl.icd bench record --out a.clrec -- recorded-app memory");
  EXPECT_EQ(under.out, box.shell("OCL_ICD_VENDORS=pocl.icd recorded-app memory").out);
  EXPECT_THAT(under.err, HasSubstr("Recorded 3 of 3 launches"));
  EXPECT_THAT(under.err, HasSubstr("source and data"));
  box.shell("rm -r headers");
  EXPECT_THAT(verdicts(replayed(box)),
              ElementsAre("pass by oclgrind", "pass by oclgrind", "pass by oclgrind"));
  // One platform cannot vouch for itself. A replay unlike what the program got would be `differs`.
  EXPECT_THAT(verdicts(replayed(box, "--referee-timeout 0")), Each("unchecked by none"));
}

TEST(Record, FollowsSvmPointersLinkedUnitsThreadsChildrenAndUserEvents) {
  const Sandbox box;
  const auto summary = recorded(
      box, "sh -c 'for mode in svm link threads gated; do recorded-app $mode || exit; done'");
  EXPECT_EQ(summary["status"], "pass");
  EXPECT_EQ(summary["launches"], 6);
  EXPECT_EQ(summary["recorded"], 6);
  const auto rows = replayed(box, "--referee-timeout 0");
  EXPECT_EQ(rows.size(), 6U);
  EXPECT_THAT(verdicts(rows), Each("unchecked by none")) << rows.dump(1);
}

TEST(Record, FindsTheSourceOfABinaryOrReplaysItWhereItLoads) {
  const Sandbox box;
  EXPECT_EQ(
      recorded(
          box,
          "sh -c 'recorded-app cached $XDG_CACHE_HOME/b; recorded-app cached own'")["recorded"],
      1);
  const auto second = recorded(box, "recorded-app cached own");
  EXPECT_EQ(second["recorded"], 1);
  box.write("bench.toml", pocl_driver() + oclgrind_driver());
  const auto rows = replayed(box);
  EXPECT_THAT(rows.at(0)["status"].get<std::string>(), ::testing::AnyOf("pass", "unchecked"))
      << rows.dump(1);
  EXPECT_EQ(rows.at(1)["status"], "skip");
  EXPECT_THAT(rows.at(1)["detail"].get<std::string>(),
              HasSubstr("the driver that made its binary"));
}

TEST(Record, IsBoundedAndCountsWhatItLeavesOut) {
  const Sandbox box;
  const auto summary = recorded(box, "recorded-app many");
  EXPECT_EQ(summary["launches"], 500);
  EXPECT_EQ(summary["recorded"], 8);
  EXPECT_EQ(summary["left_out"], 492);
  EXPECT_THAT(
      recorded(box, "recorded-app many", "--driver pocl --kernel 'x*'")["left_out_reasons"].dump(),
      HasSubstr("(--kernel)\":500"));
  EXPECT_THAT(recorded(box, "recorded-app many",
                       "--driver pocl --launches 100 --max-size 0.02")["left_out_reasons"]
                  .dump(),
              HasSubstr("--max-size"));
  EXPECT_LT(file_size(box.path() / "a.clrec"), 60'000U);
}

TEST(Record, KeepsALateLaunchThatCrashesAndReplayBlamesTheProgram) {
  const Sandbox box;
  const auto summary = recorded(box, "recorded-app many wild");
  EXPECT_EQ(summary["status"], "crash");
  EXPECT_EQ(summary["cases"].back()["name"], "50-at");
  EXPECT_THAT(box.shell("bench show a.clrec").out, HasSubstr("_pocl_kernel_at"));
  const auto row = replayed(box, "--case '*/50-at'").at(0);
  EXPECT_EQ(row["status"], "error");
  EXPECT_THAT(row["detail"].get<std::string>(), ::testing::ContainsRegex("program's bug.*line 1"));
}

TEST(Record, KeepsTheBuildInWhichTheDriverDied) {
  const Sandbox box;
  box.write("bench.toml", pocl_driver() + quirk_driver("segv:clBuildProgram,only:add"));
  const auto summary = recorded(box, "recorded-app add", "--driver quirk");
  const auto rows = replayed(box);
  EXPECT_THAT(verdicts(rows), ElementsAre("pass by oclgrind", "crash by oclgrind"));
  EXPECT_EQ(rows.at(1)["signature"], summary["signature"]);
}

TEST(Record, AHangEndsAtTheTimeoutOrAtAnInterruptWithItsLaunchAndStack) {
  const Sandbox box;
  box.write("bench.toml",
            quirk_driver("print:clEnqueueNDRangeKernel:launching,hang:clEnqueueNDRangeKernel"));
  EXPECT_EQ(
      box.shell(
             "bench record --driver quirk --out a.clrec -- recorded-app add 2>log & "
             "until grep -q launching log; do sleep 0.1; done; sleep 0.2; kill -TERM $!; wait $!")
          .status,
      0);
  const std::string shown = box.shell("bench show a.clrec").out;
  EXPECT_THAT(shown, HasSubstr("Under way at the end: 1-add"));
  EXPECT_THAT(shown, HasSubstr("quirk::wait_for_fence"));
  EXPECT_EQ(recorded(box, "sleep 600", "--timeout 0.2")["status"], "timeout");
}

TEST(Record, KeepsAFailedCallWithItsLogAndOnlyTheDriversVariables) {
  const Sandbox box;
  box.write("bench.toml", quirk_driver("warning-callback:mind the gap"));
  box.shell("MY_TOKEN=hunter2 POCL_DEVICES=basic bench record --driver quirk --out a.clrec -- " +
            app_running("nonsense;"));
  const std::string shown = box.shell("bench show a.clrec; bench show a.clrec --format json").out;
  for (const char* part :
       {"clBuildProgram(", "CL_BUILD_PROGRAM_FAILURE", "undeclared identifier 'nonsense'",
        "mind the gap", "POCL_DEVICES=basic"})
    EXPECT_THAT(shown, HasSubstr(part));
  EXPECT_THAT(shown, Not(HasSubstr("hunter2")));
  EXPECT_THAT(verdicts(replayed(box)), ElementsAre("error by none"));
}

TEST(Record, SaysWhenNothingCanBeRecorded) {
  const Sandbox box;
  const Finished no_layers = box.shell(
      "bench record --out a.clrec -- env -u OPENCL_LAYERS -u LD_PRELOAD recorded-app add");
  EXPECT_EQ(no_layers.status, 2);
  EXPECT_THAT(no_layers.err, HasSubstr("nothing was recorded"));
  EXPECT_EQ(box.shell("bench record --out a.clrec -- ./absent").status, 2);
  EXPECT_FALSE(exists(box.path() / "a.clrec"));
  EXPECT_EQ(box.shell("echo hello | bench record --out a.clrec -- cat").out, "hello\n");
}

}  // namespace
}  // namespace clbench::testing
