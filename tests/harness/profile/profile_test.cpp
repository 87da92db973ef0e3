// Profiles real programs on PoCL, and on drivers that are slow or faulty. The only times that are
// asserted are those of sleeps, which no load can shorten.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <string>

#include "tests/support/sandbox.hpp"

namespace clbench::testing {
namespace {

using nlohmann::json;
using ::testing::AllOf;
using ::testing::HasSubstr;

class Profile : public ::testing::Test {
 protected:
  void record(const std::string& program, const std::string& quirks = "",
              const std::string& flags = "") {
    box.write("bench.toml",
              pocl_driver() + quirk_driver(quirks) + "[[recordings]]\nfiles = ['a.clrec']\n");
    const Finished finished = box.shell(fmt::format(
        "bench record --calls-only --driver pocl --out a.clrec {} -- {}", flags, program));
    EXPECT_EQ(finished.status, 0) << finished.err;
  }

  json profile(const std::string& flags, int status = 0) const {
    const Finished finished = box.shell("bench profile a.clrec --format json " + flags);
    EXPECT_EQ(finished.status, status) << finished.out << finished.err;
    return finished.json();
  }

  static json entry(const json& driver, const std::string& name) {
    for (const json& one : driver["entries"]) {
      if (one["name"] == name) return one;
    }
    return {{"count", 0}, {"time_ns", 0}};
  }

  Sandbox box;
};

TEST_F(Profile, CountsTheProgramsOwnWorkAndWritesItsTimeline) {
  record("profiled-app 3", "dawdle:clBuildProgram:0.2,slow:3:invert");
  const json driver =
      profile("--driver quirk --rounds 1 --warm-cache --trace t.json")["drivers"].at(0);
  EXPECT_EQ(driver["driver"], "quirk");
  EXPECT_EQ(driver["serial"], false);
  for (const auto& [name, count] : std::map<std::string, int>{{"iterate", 3},
                                                              {"invert", 3},
                                                              {"clSetKernelArg", 7},
                                                              {"clEnqueueWriteBuffer", 3},
                                                              {"clFinish", 3},
                                                              {"first launches", 2},
                                                              {"clGetEventInfo", 0},
                                                              {"clGetKernelInfo", 0}})
    EXPECT_EQ(entry(driver, name)["count"], count) << name;
  EXPECT_GE(entry(driver, "clBuildProgram")["time_ns"], 2e8);
  EXPECT_GT(entry(driver, "iterate")["time_ns"], 0);
  double sum_ns = 0, last_ns = driver["time_ns"];
  for (const json& one : driver["entries"]) {
    EXPECT_LE(one["time_ns"], last_ns + 100);
    sum_ns += last_ns = one["time_ns"];
  }
  EXPECT_NEAR(sum_ns / driver["time_ns"].get<double>(), 1, 1e-6);

  const json timeline = json::parse(box.read("t.json"));
  std::map<std::string, int> spans;
  for (const json& event : timeline["traceEvents"]) ++spans[event["name"]];
  EXPECT_EQ(spans["iterate"], 3);
  EXPECT_EQ(spans["clEnqueueWriteBuffer"], 6);  // the call and the command
}

TEST_F(Profile, PutsASlowTransferOnItsEntryInTheTextAndTheReport) {
  record("profiled-app 2 0", "dawdle:clEnqueueWriteBuffer:0.2");
  const Finished finished = box.shell("bench profile a.clrec --rounds 5 && bench report --out web");
  EXPECT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(finished.out,
              AllOf(::testing::ContainsRegex("^The program is .* slower on quirk"),
                    ::testing::ContainsRegex("Share\nclEnqueueWriteBuffer +transfer +\\+")));
  EXPECT_THAT(box.shell("cat web/case-recording*time*.html").out,
              AllOf(HasSubstr("slower on quirk than on pocl"), HasSubstr("<title>transfers: ")));
}

TEST_F(Profile, IsASeriesThatTheGateFollows) {
  record("profiled-app 1 0");
  const std::string run = "bench run --driver quirk --case 'recording/a/time' --rounds 3";
  ASSERT_EQ(box.shell(run + " && bench gate").status, 0);
  box.write("bench.toml",
            quirk_driver("dawdle:clFinish:1") + "[[recordings]]\nfiles = ['a.clrec']\n");
  ASSERT_EQ(box.shell(run).status, 0);
  const Finished gate = box.shell("bench gate");
  EXPECT_EQ(gate.status, 1);
  EXPECT_THAT(gate.out, AllOf(HasSubstr("recording/a/time"), HasSubstr("slower")));
}

TEST_F(Profile, WaitsForEachCommandOnAllDriversIfOnesEventsAreFake) {
  record("profiled-app 2 0", "fake-clock");
  const json both = profile("--rounds 1");
  EXPECT_EQ(both["drivers"][0]["serial"], true);
  EXPECT_EQ(both["comparisons"].at(0)["change"], "inconclusive");
  EXPECT_EQ(profile("--rounds 1 --driver quirk")["drivers"][0]["serial"], true);
}

TEST_F(Profile, GivesNoTimeToAReplayThatMisbehavesOrStops) {
  record("profiled-app 2 0");
  for (const auto& [quirks, words] :
       std::map<std::string, std::string>{{"ignore:clEnqueueReadBuffer", "clEnqueueReadBuffer"},
                                          {"error:clFinish", "stops at call"},
                                          {"segv:clFinish", "ends as crash"}}) {
    box.write("bench.toml", pocl_driver() + quirk_driver(quirks));
    const json both = profile("--rounds 1", 1);
    EXPECT_EQ(both["drivers"][1]["time_ns"], nullptr) << quirks;
    EXPECT_THAT(both["drivers"][1]["detail"].get<std::string>(), HasSubstr(words));
    EXPECT_TRUE(both["comparisons"].empty());
  }
  profile("--rounds 1 --driver quirk --trace t.json", 2);
  EXPECT_FALSE(exists(box.path() / "t.json"));
}

TEST_F(Profile, WarnsOfKernelsThatDidNotRun) {
  record("profiled-app 2", "skip-kernels");
  EXPECT_THAT(box.shell("bench profile a.clrec --driver quirk --rounds 1 --warm-cache").out,
              ::testing::StartsWith("Warning for quirk: 2 of 2 reads"));
}

TEST_F(Profile, SaysThatARecordingWasCutShort) {
  record("calls-app many 3000", "", "--max-size 0.03");
  EXPECT_THAT(box.shell("bench profile a.clrec --driver pocl --rounds 1").out,
              HasSubstr("only the program's start is timed"));
}

TEST_F(Profile, WarnsOfAKernelCacheThatItCannotEmpty) {
  record("profiled-app 1 0");
  EXPECT_EQ(profile("--driver pocl --rounds 1")["drivers"][0]["detail"], "");
  box.write("bench.toml", pocl_driver() + "env = { POCL_CACHE_DIR = 'kept' }\n");
  EXPECT_THAT(box.shell("bench profile a.clrec --rounds 1").out, HasSubstr("may hide build time"));
}

TEST_F(Profile, FollowsUserEventsThreadsAndProcesses) {
  record("calls-app threads");
  for (const char* flag : {"", " --serial"}) {
    const json driver = profile(std::string("--driver pocl --rounds 1") + flag)["drivers"][0];
    EXPECT_EQ(entry(driver, "clSetUserEventStatus")["count"], 2) << driver;
  }
  record("calls-app child");
  EXPECT_EQ(entry(profile("--driver pocl --rounds 1")["drivers"][0], "clCreateContext")["count"],
            2);
}

TEST_F(Profile, RefusesWhatItCannotDoBeforeItStarts) {
  record("profiled-app 1 0");
  box.write("notes.json", "{}");
  for (const auto& [arguments, words] : std::map<std::string, std::string>{
           {CLBENCH_SOURCE_DIR "/tests/results/fixture/1.1.0/app.clrec", "holds no calls"},
           {"a.clrec --rounds 0", "--rounds"},
           {"a.clrec --trace notes.json", "notes.json"},
           {"a.clrec --trace a.clrec", "not a timeline"}}) {
    const Finished finished = box.shell("bench profile " + arguments);
    EXPECT_EQ(finished.status, 2);
    EXPECT_THAT(finished.err, HasSubstr(words));
  }
  EXPECT_FALSE(exists(box.path() / "bench.db"));
}

}  // namespace
}  // namespace clbench::testing
