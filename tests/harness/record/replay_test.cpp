#include <boost/algorithm/string.hpp>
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

TEST(Replay, WithNoMajorityBlamesNoneAndTwoPlatformsOutvoteOne) {
  const Sandbox box;
  const std::string faulty = quirk_driver("replace:+= n:-= n");
  box.write("bench.toml", pocl_driver() + faulty);
  recorded(box, "recorded-app add");
  const auto rows = replayed(box, "--referee-timeout 0");
  EXPECT_THAT(verdicts(rows), ElementsAre("skip by none", "skip by none"));
  EXPECT_THAT(rows[0]["detail"].get<std::string>(), HasSubstr("differ"));
  box.write("bench.toml", faulty + pocl_driver() + quirk_driver("platform-name:Another", "other"));
  EXPECT_THAT(verdicts(replayed(box, "--referee-timeout 0")),
              ElementsAre("wrong by drivers", "pass by drivers", "pass by drivers"));
}

TEST(Replay, HonestRoundingIsNoBugEvenWhereItCancelsOrTipsAThreshold) {
  EXPECT_THAT(
      verdicts(replayed_oddly(
          {app_running("out[i] = (1 + ODD * 2e-7f) * sin(in[i]) * sin(in[i]) + cos(in[i]) * "
                       "cos(in[i]) - 1;"),
           app_running("out[i] = (1 - ODD * 2e-7f) * (in[i] - 0.1f) * 37;", "int"),
           app_running("out[i] = (1 + ODD * 5e-4f) * native_exp(in[i]);"),
           app_running("out[i] = (1 + ODD * (i == 77) * 1e-4f) * sqrt(in[i]) + 0.3f;")})),
      ElementsAre("pass by oclgrind", "pass by oclgrind", "pass by oclgrind", "wrong by oclgrind"));
}

TEST(Replay, PaddingAndTheOrderOfAtomicsAreNoBugButACountIsChecked) {
  const auto spoiling_byte = [](int byte) {
    return fmt::format(
        "recorded-app run 'typedef struct {{ char c; int n; }} S; kernel void k(global S* out, "
        "global float* in) {{ "
        "size_t i = get_global_id(0); out[i].c = 1; out[i].n = 2; if (ODD) ((global char*)out)[8 * "
        "i + {}] = 9; }}' 64",
        byte);
  };
  EXPECT_THAT(verdicts(replayed_oddly(
                  {spoiling_byte(2), spoiling_byte(5),
                   app_running("if (i < 99) out[1 + atomic_inc(out)] = ODD ? 98 - i : i;", "int"),
                   app_running("if (i < 99 && !ODD) out[1 + atomic_inc(out)] = i;", "int"),
                   app_running("if (i < 99 - ODD) atomic_inc(out);", "int")})),
              ElementsAre("pass by oclgrind", "wrong by oclgrind", "pass by oclgrind",
                          "wrong by oclgrind", "wrong by oclgrind"));
}

TEST(Replay, CodeThatNoCompilerSeesExcusesNoWrongValue) {
  const auto under = [](const char* condition) {
    return app_running(
        fmt::format("\n#if {}\n if (i < 99) out[1 + atomic_inc(out)] = ODD ? 98 - i : i;"
                    "\n#else\n out[i] = 2 + ODD;\n#endif\n",
                    condition),
        "int");
  };
  // The last is seen by the odd driver alone.
  EXPECT_THAT(verdicts(replayed_oddly({under("0"), under("1"), under("ODD")})),
              ElementsAre("wrong by oclgrind", "pass by oclgrind", "pass by oclgrind"));
}

TEST(Replay, UndefinedBehaviourIsTheProgramsBugWithItsLine) {
  std::vector<std::string> commands;
  for (const char* body :
       {"out[0] = i;", "int t[2]; t[1] = 0; out[i] = ODD ^ t[i & 1];",
        "out[i] = ODD ^ (int)(in[i] * 1e9f);", "out[i] = ODD ^ 100 / i;",
        "out[i] = ODD ^ i * 0x7fffffff;", "out[i] = ODD ^ mul24(i << 14, 3);",
        "out[i] = ODD ^ clamp((int2)(i), i, 9).y;", "out[i] = ODD * 999 + convert_uchar(i * 1.0f);",
        "out[i] = ODD * 999 + (int)smoothstep(1.0f, 2.0f - i, 3.0f);",
        "struct { int a, b; } s = {1, 2}; int* p = &s.a; out[i] = ODD ^ p[i & 1];"})
    commands.push_back(app_running(body, "int"));
  const auto rows = replayed_oddly(commands);
  EXPECT_EQ(rows.size(), commands.size());
  for (const auto& row : rows) {
    EXPECT_EQ(row["status"], "error") << row["case"];
    EXPECT_THAT(row["detail"].get<std::string>(), ::testing::ContainsRegex("program's bug.*line 3"))
        << row["case"];
  }
}

TEST(Replay, ArgumentsAtTheEdgeOfTheirRangeExcuseNoWrongValue) {
  EXPECT_THAT(
      verdicts(replayed_oddly({app_running(
          "out[i] = ODD ^ mul24(-0x800000, i & 1) ^ mul24(0xffffffu, i & 1u) ^ clamp(i, -1, 0) ^"
          "clamp((uint)i, 1u, ~0u) ^ convert_uchar_sat(i * 1.0f) ^ convert_uchar(i / 4.0f);",
          "int")})),
      ElementsAre("wrong by oclgrind"));
}

TEST(Replay, OclgrindsOwnMistakesBlameNoDriverAndExcuseNone) {
  const auto rows = replayed_oddly(
      {app_running("out[i] = max((int4)(i), 5).w ^ min((uint4)(i), 9u).z << 10 ^"
                   "clamp((char4)(i), (char)-3, (char)9).y << 14;",
                   "int"),
       app_running("long least = LONG_MIN + (i >> 20); out[i] = add_sat(least, least) >> 40 ^"
                   "sub_sat(0L, least) >> 41 ^ mad_sat(least / 8, i & 3L, -(least + 1)) >> 42;",
                   "int"),
       app_running("out[i] = ldexp((float4)(in[i]), 2).w;"),
       app_running("out[i] = bitselect(2.5f, 0.5f, as_float(0x3e800000 + (i >> 20)));"),
       app_running("float x = -as_float(0x40200000 + (i >> 20));"
                   "out[i] = convert_int_rtp(x) * 100 + convert_long_rtn(x);",
                   "int"),
       app_running("out[i] = max((int4)(i), 5 + ODD).w;", "int")});
  ASSERT_EQ(rows.size(), 6);
  for (std::size_t i = 0; i < 5; ++i) {
    EXPECT_EQ(verdicts(rows)[i], "pass by oclgrind") << rows[i];
    EXPECT_THAT(rows[i].dump(), ::testing::Not(HasSubstr("too sensitive")));
  }
  EXPECT_EQ(verdicts(rows)[5], "wrong by oclgrind");
}

TEST(Replay, WhatADeviceCannotTakeIsASkip) {
  const Sandbox box;
  box.write("bench.toml",
            pocl_driver() + quirk_driver("no-fp64") + quirk_driver("groups-of-one", "small"));
  recorded(box, app_running("out[i] = (double)in[i] / 3;"));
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
  ASSERT_EQ(rows.size(), 2U);
  EXPECT_EQ(rows[0]["rounds"], 2);
  EXPECT_EQ(rows[1]["status"], "error");
}

}  // namespace
}  // namespace clbench::testing
