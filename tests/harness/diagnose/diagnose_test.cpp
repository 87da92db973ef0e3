#include <gmock/gmock.h>

#include "tests/support/sandbox.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;

/// The start of a command under which programs find only this library as their driver.
std::string with_driver(const Sandbox& box, const std::string& library) {
  box.write("vendors/only.icd", library + '\n');
  return "export HOME=$PWD OCL_ICD_VENDORS=$PWD/vendors; ";
}

constexpr const char* quirk_library = CLBENCH_BUILD_DIR "/tests/libquirk-driver.so";

TEST(Diagnose, StopsAtABrokenSetUp) {
  const Sandbox box;
  const Finished finished =
      box.shell(with_driver(box, "/gone/libabsent.so") + "bench diagnose -- choosing-app any");
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.out, HasSubstr("Verdict: setup"));
  EXPECT_THAT(box.read("diagnosis/doctor.md"), HasSubstr("libabsent.so"));
  EXPECT_FALSE(exists(box.path() / "diagnosis/program.clrec"));
}

TEST(Diagnose, RefusesBadInputAndKeepsTheUsersFiles) {
  const Sandbox box;
  box.write("mine/bench.toml", "# mine\n");
  for (const char* arguments : {"", "absent.clrec", "-- ./absent", "--out mine -- true"})
    EXPECT_EQ(box.shell(std::string("bench diagnose ") + arguments).status, 2) << arguments;
  EXPECT_EQ(box.read("mine/bench.toml"), "# mine\n");
}

TEST(Diagnose, SaysWhatItHasAtCtrlC) {
  const Sandbox box;
  // The program sends the signal, so that it comes while the program runs.
  const Finished finished =
      box.shell("bench diagnose --format json -- sh -c 'kill -INT $PPID; sleep 100'");
  EXPECT_EQ(finished.status, 1);
  EXPECT_EQ(finished.json()["verdict"], "undecided");
  EXPECT_THAT(finished.json()["reasons"][0].get<std::string>(), HasSubstr("interrupted"));
}

TEST(Diagnose, KeepsToItsMinutesWhenADriverHangs) {
  const Sandbox box;
  const Finished finished = box.shell(with_driver(box, quirk_library) +
                                      "QUIRKS=hang:clGetPlatformIDs bench diagnose --minutes 0.02 "
                                      "--format json -- choosing-app any");
  EXPECT_EQ(finished.json()["finished"], false) << finished.err;
  EXPECT_THAT(finished.json()["reasons"][0].get<std::string>(), HasSubstr("ran out of time"));
}

TEST(FullDiagnose, FindsNoFaultInASoundProgramNorInItsRecording) {
  const Sandbox box;
  const std::string start = with_driver(box, "libpocl.so.2") + "bench diagnose --format json ";
  for (const char* subject : {"-- choosing-app first launch", "diagnosis/program.clrec"}) {
    const Finished finished = box.shell(start + subject);
    EXPECT_EQ(finished.status, 0) << finished.out << finished.err;
    EXPECT_EQ(finished.json()["verdict"], "none");
  }
}

TEST(FullDiagnose, BlamesTheDriverAndWritesItsReport) {
  const Sandbox box;
  const Finished finished = box.shell(with_driver(box, quirk_library) +
                                      "QUIRKS=corrupt,only:add_one,version:9 bench diagnose "
                                      "--format json -- choosing-app first launch");
  const auto diagnosis = finished.json();
  ASSERT_EQ(diagnosis["verdict"], "driver") << finished.out << finished.err;
  EXPECT_EQ(diagnosis["drivers"], nlohmann::json::array({"only"}));
  EXPECT_THAT(box.read(diagnosis["bug_report"].get<std::string>() + "/report.md"),
              HasSubstr(diagnosis["signature"].get<std::string>()));
}

TEST(FullDiagnose, WritesItsReportOverWhatAnUnfinishedShrinkLeft) {
  const Sandbox box;
  // The first compiler to be called is the one that tries the shrunk repro.c, and it never returns.
  box.write("bin/cc", "#!/bin/sh\nmkdir \"$0.called\" && exec sleep 1000\n");
  const Finished finished =
      box.shell(with_driver(box, quirk_library) +
                "chmod +x bin/cc; PATH=$PWD/bin:$PATH QUIRKS=reject:add_one,version:9 "
                "bench diagnose --minutes 1 --format json -- choosing-app first launch");
  ASSERT_THAT(finished.err, HasSubstr("Writing the bug report"));
  const auto diagnosis = finished.json();
  EXPECT_THAT(box.read(diagnosis["bug_report"].get<std::string>() + "/report.md"),
              HasSubstr(diagnosis["signature"].get<std::string>()));
}

}  // namespace
}  // namespace clbench::testing
