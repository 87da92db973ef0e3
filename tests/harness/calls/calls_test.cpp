// Records real programs, and replays their calls on a right driver and on faulty ones.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "harness/capture/recording/file.hpp"
#include "tests/support/sandbox.hpp"

namespace clbench::testing {
namespace {

using nlohmann::json;
using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class RecordedCalls : public ::testing::Test {
 protected:
  /// The driver `quirk` has these quirks.
  json record(const std::string& mode, const std::string& quirks = "",
              const std::string& flags = "--calls-only --driver pocl") {
    box.write("bench.toml", pocl_driver() + quirk_driver(quirks));
    const Finished finished = box.shell(
        fmt::format("bench record --format json --out a.clrec {} -- calls-app {}", flags, mode));
    EXPECT_EQ(finished.status, 0) << finished.err;
    return finished.json();
  }

  std::string shown() const { return box.shell("bench show a.clrec --calls").out; }

  /// The row of the calls. It keeps the whole run, and the exit status.
  json replay(const std::string& driver) {
    const Finished finished = box.shell(
        "bench replay a.clrec --retries 0 --format json --case '*/calls' --driver " + driver);
    status = finished.status;
    run = finished.json();
    return run["results"].at(0);
  }

  static std::string detail(const json& row) {
    return row["detail"].is_null() ? "" : row["detail"];
  }

  Sandbox box;
  json run;
  int status = 0;
};

TEST_F(RecordedCalls, KeepWhatTheHostWroteAndGot) {
  EXPECT_EQ(record("transfers")["calls"], 19);
  EXPECT_THAT(shown(),
              AllOf(HasSubstr("clCreateImage2D(context1, CL_MEM_COPY_HOST_PTR, {CL_RGBA, "
                              "CL_UNSIGNED_INT8}, 4, 2, 32,"),
                    HasSubstr("host_write(mapping1, <0900000055000000>, 8)"),
                    HasSubstr("host_write(mapping2, <02000000030000006600000000000000>, 16)"),
                    HasSubstr("host_write(svm1, <77777777"),
                    HasSubstr("<09000900>, 0, NULL, NULL) = CL_SUCCESS")));
  const json row = replay("pocl");
  EXPECT_EQ(row["case"], "recording/a/calls");
  EXPECT_EQ(row["status"], "pass") << row;
  EXPECT_EQ(run["explained"], nullptr);
  EXPECT_EQ(status, 0);
}

TEST_F(RecordedCalls, NameThePlaceOfEachCall) {
  record("none");
  const json call = box.shell("bench show a.clrec --calls --format json").json()["calls"].at(2);
  EXPECT_EQ(call["function"], "clCreateContext");
  EXPECT_THAT(box.shell(fmt::format("addr2line -f -e {} {:#x}", call["module"].get<std::string>(),
                                    call["address"].get<std::uint64_t>()))
                  .out,
              ::testing::StartsWith("main\n"));
}

TEST_F(RecordedCalls, BlameADriverThatLosesAFill) {
  record("transfers", "ignore:clEnqueueFillBuffer");
  const json row = replay("quirk");
  EXPECT_EQ(row["status"], "wrong");
  EXPECT_THAT(row["title"].get<std::string>(),
              HasSubstr("the host reads what clEnqueueFillBuffer wrote"));
  EXPECT_EQ(box.bench({"retest", row["signature"], "--driver", "quirk"}).status, 1);
  EXPECT_EQ(box.bench({"retest", row["signature"], "--driver", "pocl"}).status, 0);
}

TEST_F(RecordedCalls, BlameADriverThatRefusesAValidCall) {
  record("transfers", "error:clFinish:-30");
  EXPECT_EQ(replay("quirk")["title"], "clFinish returns CL_INVALID_VALUE");
}

TEST_F(RecordedCalls, KeepTheCallThatTheProgramDiedInAndExplainIt) {
  EXPECT_EQ(record("transfers", "segv:clFinish", "--calls-only --driver quirk")["status"], "crash");
  EXPECT_THAT(shown(), ::testing::EndsWith("clFinish(queue1) = ? (it never returned)\n"));
  EXPECT_EQ(replay("quirk")["status"], "crash");
  EXPECT_EQ(run["explained"], true);
}

TEST_F(RecordedCalls, SayWhenNoRowExplainsTheFailure) {
  record("give-up");
  EXPECT_EQ(replay("pocl")["status"], "pass");
  EXPECT_EQ(run["explained"], false);
  EXPECT_EQ(status, 1);
  EXPECT_THAT(box.shell("bench replay a.clrec --driver pocl").out,
              HasSubstr("no row reproduces that"));
}

TEST_F(RecordedCalls, FollowThreadsAndCallbacks) {
  record("threads", "early-callbacks");
  EXPECT_THAT(
      shown(),
      AllOf(HasSubstr("[thread 1] clSetUserEventStatus(event1, CL_COMPLETE)"),
            ContainsRegex(
                "thread 2. callback.callback1, CL_COMPLETE.\n.*thread 2. clReleaseEvent.event3")));
  EXPECT_EQ(replay("pocl")["status"], "pass") << run;
  EXPECT_THAT(detail(replay("quirk")), HasSubstr("has run too early"));
}

TEST_F(RecordedCalls, UseTheTargetsOwnBinaryAndNeedNoHeader) {
  box.write("seven.h", "#define SEVEN 7\n");
  record("binary", "no-binary-of-binary");
  box.shell("rm seven.h");
  EXPECT_THAT(shown(), HasSubstr("{binary of program1}"));
  EXPECT_THAT(detail(replay("quirk")), HasSubstr("a program that has been built has a binary"));
}

TEST_F(RecordedCalls, BlameNoDriverForMisuse) {
  record("release-twice");
  EXPECT_THAT(detail(replay("pocl")),
              HasSubstr("the program's bug: call 7: mem1 is released more often"));
  EXPECT_EQ(run["results"][0]["signature"], nullptr);
  record("change-source");
  EXPECT_THAT(detail(replay("pocl")),
              HasSubstr("the source of a non-blocking clEnqueueWriteBuffer was changed"));
}

TEST_F(RecordedCalls, BlameNoDriverForAKernelsCrash) {
  record("wild-kernel");
  const json row = replay("pocl");
  EXPECT_EQ(row["status"], "skip");
  EXPECT_THAT(detail(row), HasSubstr("one of the program's kernels"));
}

TEST_F(RecordedCalls, SayThatAProgramAskedForMoreThanTheDeviceHas) {
  record("bad-image");
  EXPECT_THAT(detail(replay("pocl")),
              AllOf(HasSubstr("the program's bug"), HasSubstr("larger than the device's images")));
  EXPECT_EQ(run["explained"], true);
}

TEST_F(RecordedCalls, LackTheLayersOwnAndWarnThatSnapshotsHideRaces) {
  EXPECT_THAT(record("race", "", "--driver pocl")["warnings"].dump(),
              HasSubstr("may have hidden a bug at call 12"));
  EXPECT_THAT(shown(),
              AllOf(Not(HasSubstr("clEnqueueReadBuffer")), Not(HasSubstr("clGetEventInfo"))));
}

TEST_F(RecordedCalls, NameAnExtensionsCall) {
  EXPECT_THAT(record("extension")["warnings"].dump(), HasSubstr("clSetContentSizeBufferPoCL"));
  EXPECT_THAT(box.shell("bench replay a.clrec --driver pocl").out,
              HasSubstr("stops at call 7, clSetContentSizeBufferPoCL"));
}

TEST_F(RecordedCalls, StopAtTheSizeLimitAndSaySo) {
  const json summary = record("many 3000", "", "--calls-only --driver pocl --max-size 0.03");
  EXPECT_GT(summary["calls"], 100);
  EXPECT_GT(summary["calls_left_out"], 1000);
  EXPECT_EQ(summary["calls"].get<int>() + summary["calls_left_out"].get<int>(), 3005);
  EXPECT_THAT(shown(), HasSubstr("The trace stops here"));
  EXPECT_EQ(replay("pocl")["status"], "pass");
}

TEST_F(RecordedCalls, HaveATraceForEachProcess) {
  EXPECT_EQ(record("child")["calls"], 24);
  EXPECT_EQ(recording::RecordingFile(box.path() / "a.clrec").trace_count(), 2);
}

TEST_F(RecordedCalls, AreRefusedIfDamaged) {
  recording::write_recording(box.path() / "a.clrec", {}, {}, {"\x04\x07"});
  const Finished finished = box.shell("bench show a.clrec --calls");
  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.err,
              AllOf(HasSubstr("a.clrec"), HasSubstr("the trace is damaged after 0 calls")));
}

}  // namespace
}  // namespace clbench::testing
