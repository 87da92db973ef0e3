#include <boost/algorithm/string.hpp>
#include "harness/capture/recording/file.hpp"
#include "tests/harness/record/recorded.hpp"

namespace clbench::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// The rows of launches that were recorded on PoCL, on a driver that compiles ODD as 1, not 0.
nlohmann::json replayed_oddly(const std::vector<std::string>& commands) {
  const Sandbox box;
  box.write("bench.toml", pocl_driver());
  recorded(box, "sh -c " + shell_quoted(boost::replace_all_copy(boost::join(commands, ";"), "ODD",
                                                                "(0/**/)")));
  box.write("bench.toml", quirk_driver("replace:0/**/:1"));
  return replayed(box);
}

TEST(Replay, BlamesTheFaultyDriverEvenIfItMadeTheRecording) {
  const Sandbox box;
  box.write("bench.toml", pocl_driver() + quirk_driver("replace:+= n:-= n"));
  recorded(box, "recorded-app add", "--driver quirk");
  const auto rows = replayed(box);
  ASSERT_THAT(verdicts(rows), ElementsAre("pass by oclgrind", "wrong by oclgrind"));
  EXPECT_EQ(rows[1]["case"], "recording/a/1-add");
  box.shell("rm a.clrec");
  EXPECT_EQ(box.bench({"repro", rows[1]["signature"], "--out", "bug", "--format", "json"})
                .json()["reproduced"],
            true);
  EXPECT_EQ(box.shell("cd bug && cc repro.c -lOpenCL && OCL_ICD_VENDORS=pocl.icd ./a.out").status,
            0);
}

TEST(Replay, JudgesTheLaunchesOfARecordingWhoseTraceIsDamaged) {
  const Sandbox box;
  recorded(box, "recorded-app add");
  recording::RecordingFile sound(box.path() / "a.clrec");
  recording::write_recording(box.path() / "b.clrec", sound.summary(), sound.launches(),
                             {"\x04\x07"});
  box.shell("mv b.clrec a.clrec");
  EXPECT_THAT(verdicts(replayed(box)), ElementsAre("pass by oclgrind"));
  EXPECT_THAT(replayed(box, "--case '*/calls'")[0]["detail"].get<std::string>(),
              HasSubstr("the trace is damaged"));
}

TEST(Replay, WithNoMajorityBlamesNoneAndTwoPlatformsOutvoteOne) {
  const Sandbox box;
  const std::string faulty = quirk_driver("replace:+= n:-= n");
  box.write("bench.toml", pocl_driver() + faulty);
  recorded(box, "recorded-app add");
  const auto rows = replayed(box, "--referee-timeout 0");
  EXPECT_THAT(verdicts(rows), ElementsAre("differs by none", "differs by none"));
  EXPECT_THAT(rows[0]["detail"].get<std::string>(), HasSubstr("differ from those of quirk"));
  EXPECT_EQ(rows[0]["signature"], nullptr);
  EXPECT_EQ(box.shell("bench replay a.clrec --rounds 0 --referee-timeout 0").status, 1);
  box.write("bench.toml", faulty + pocl_driver() + quirk_driver("platform-name:Another", "other"));
  EXPECT_THAT(verdicts(replayed(box, "--referee-timeout 0")),
              ElementsAre("wrong by drivers", "pass by drivers", "pass by drivers"));
}

TEST(Replay, WithNothingIndependentToCheckItIsUncheckedAndExits2) {
  const Sandbox box;
  recorded(box, "recorded-app many", "--driver pocl --launches 1");
  const Finished finished =
      box.shell("bench replay a.clrec --rounds 0 --referee-timeout 0 --case '*-at'");
  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.out,
              ::testing::ContainsRegex(
                  "1-at +unchecked.*Launches left out of .*a.clrec, and so not checked: [1-9]"));
  EXPECT_THAT(finished.err, HasSubstr("nothing was checked"));
  // Without its plugin, Oclgrind gives no verdict either.
  const Finished bare = box.shell(
      "mkdir bin && cp $(which bench bench-worker) bin && bin/bench replay a.clrec --rounds 0 "
      "--case '*-at'");
  EXPECT_EQ(bare.status, 2);
  EXPECT_THAT(bare.out, HasSubstr("without its plugin"));
}

TEST(Replay, EachDriverIsJudgedOnTheSourceThatItsMacrosSelect) {
  EXPECT_THAT(
      verdicts(replayed_oddly(
          {app_running(
               "\n#if __OPENCL_VERSION__ > 120\n out[i] = 1;\n#else\n out[i - 9] = 2;\n#endif\n",
               "int"),
           app_running("out[i] = __OPENCL_VERSION__ + ODD;", "int")})),
      ElementsAre("pass by oclgrind", "wrong by oclgrind"));
}

TEST(Replay, TheProgramsBugShowsItsLineAndShowPrintsTheRest) {
  const Sandbox box;
  recorded(box, app_running("out[0] = i;", "int"));
  const auto row = replayed(box).at(0);
  EXPECT_EQ(row["status"], "error");
  EXPECT_THAT(
      row["detail"].get<std::string>(),
      ::testing::ContainsRegex(
          "program's bug: a data race: line 3 .`out.0. = i; }`. writes.*another.*at line 3"));
  for (const char* name : {"1-k", "recording/a/1-k"})
    EXPECT_THAT(box.bench({"show", "a.clrec", "--source", name}).out,
                HasSubstr("    3    out[0] = i; }\n"));
  const Finished missing = box.bench({"show", "a.clrec", "--source", "2-k"});
  EXPECT_EQ(missing.status, 2);
  EXPECT_THAT(missing.err, HasSubstr("did you mean '1-k'"));
}

TEST(Replay, ARaceAcrossAWeakFenceIsReportedAndTheRepairedKernelBlamesTheDriver) {
  const Sandbox box;
  recorded(
      box,
      app_running("float x = in[i ^ 1]; barrier(CLK_LOCAL_MEM_FENCE); in[i] = x; out[i] = 7/**/;"));
  box.write(
      "bench.toml",
      pocl_driver() + quirk_driver("replace:7/**/:8") +
          quirk_driver("replace:(CLK_LOCAL_MEM_FENCE);:(CLK_LOCAL_MEM_FENCE); x = 0;", "weak"));
  const auto rows = replayed(box);
  ASSERT_THAT(verdicts(rows),
              ElementsAre("pass by oclgrind", "wrong by oclgrind", "error by oclgrind"));
  for (const auto& row : rows)
    EXPECT_THAT(row["detail"].get<std::string>(), HasSubstr("a data race: line 3"));
  ASSERT_EQ(box.bench({"repro", rows[1]["signature"], "--no-try", "--out", "bug"}).status, 0);
  EXPECT_EQ(box.shell("grep -r CLK_GLOBAL_MEM_FENCE bug").status, 0);
}

TEST(Replay, RefusingInvalidSourceIsNoDriversFaultButRefusingValidSourceIs) {
  const Sandbox box;
  recorded(box, "sh -c " + shell_quoted(app_running("global int* p = in; out[i] = *p;/**/", "int") +
                                        ";" + app_running("out[i] = 1;/**/", "int")));
  box.write("bench.toml", quirk_driver("platform-name:Strict,reject:/**/:error%3a incompatible "
                                       "pointer types initializing %27int*%27"));
  const auto rows = replayed(box);
  ASSERT_THAT(verdicts(rows), ElementsAre("error by oclgrind", "build_error by oclgrind"));
  EXPECT_THAT(rows[0]["detail"].get<std::string>(),
              ::testing::ContainsRegex("line 3 .*not valid OpenCL C"));
}

TEST(Replay, DumpsTheOutputsInTheirTypesAndTimesNothingInZeroRounds) {
  const Sandbox box;
  recorded(box, app_running("out[i] = i / 2.0f;"));
  const auto row = replayed(box, "--dump out").at(0);
  EXPECT_EQ(row["status"], "pass");
  EXPECT_EQ(row["time_ns"], nullptr);
  EXPECT_EQ(box.shell("/usr/bin/python3 -c 'import numpy; "
                      "print(numpy.load(\"out/pocl/recording/a/1-k/buffer-0.npy\")[5])'")
                .out,
            "2.5\n");
}

TEST(Replay, KeepsItsFirstRowsWhenItIsInterrupted) {
  const Sandbox box;
  recorded(box, "sh -c " + shell_quoted(app_running("out[i] = 1;") + ";" +
                                        app_running("out[i] = 2; /* stall */")));
  box.write("bench.toml", quirk_driver("hang:clBuildProgram,only:stall"));
  box.shell(
      "bench replay a.clrec --rounds 0 --case '*-k' & until bench show | grep -q '1 pass'; do "
      "sleep 0.2; done; "
      "kill $!; wait");
  const auto run = box.bench({"show", "--format", "json"}).json();
  EXPECT_THAT(verdicts(run["results"]), ElementsAre("pass by oclgrind"));
  EXPECT_EQ(run["missing"].size(), 1);
}

TEST(Replay, WhatADeviceCannotTakeIsASkip) {
  const Sandbox box;
  box.write("bench.toml",
            pocl_driver() + quirk_driver("no-fp64") + quirk_driver("groups-of-one", "small"));
  recorded(box, app_running("double x = in[i]; out[i] = x / 3;"));
  EXPECT_THAT(verdicts(replayed(box)),
              ElementsAre("pass by oclgrind", "skip by oclgrind", "skip by oclgrind"));
}

TEST(FullReplay, ReproducersTakeSubBuffersImagesSvmAndUnits) {
  const Sandbox box;
  box.write("headers/step.h", "#define STEP 11\n");
  box.write("bench.toml", pocl_driver() + quirk_driver("error:clEnqueueNDRangeKernel"));
  recorded(box, "sh -c 'for mode in memory svm link; do recorded-app $mode; done'");
  for (const auto& row : replayed(box, "--driver quirk")) {
    ASSERT_EQ(row["status"], "api_error") << row;
    EXPECT_EQ(box.bench({"repro", row["signature"], "--case", row["case"], "--out", "bug",
                         "--format", "json"})
                  .json()["reproduced"],
              true)
        << row["case"];
    const Finished sound = box.shell(
        "cd bug && cc -Wall -Werror repro.c -lOpenCL && OCL_ICD_VENDORS=pocl.icd ./a.out");
    EXPECT_EQ(sound.status, 0) << sound.out << sound.err;
  }
}

TEST(Replay, RecordingsInTheSettingsJoinTheMatrixAndABadOneCostsOnlyItself) {
  const Sandbox box;
  recorded(box, "recorded-app add");
  box.write("bad.clrec", "junk");
  box.write("bench.toml", pocl_driver() + "[[recordings]]\nfiles = ['*.clrec']\n");
  const auto rows = box.run({"--suite", "nightly", "--case", "recording/*", "--rounds", "2"});
  ASSERT_EQ(rows.size(), 5U);
  EXPECT_EQ(rows[0]["rounds"], 2);
  EXPECT_EQ(rows[1]["case"], "recording/a/calls");
  EXPECT_EQ(rows[2]["case"], "recording/a/time");
  EXPECT_EQ(rows[3]["case"], "recording/a/time-warm");
  EXPECT_EQ(rows[3]["rounds"], 2);
  EXPECT_EQ(rows[4]["status"], "error");
}

}  // namespace
}  // namespace clbench::testing
