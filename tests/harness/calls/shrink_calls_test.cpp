// From a failure of calls to the few that show it, and to a C program.

#include "plans/trace/opencl.hpp"

#include "harness/investigate/shrink/trace_passes.hpp"
#include "plans/trace/builder.hpp"
#include "plans/trace/text.hpp"
#include "tests/support/sandbox.hpp"

#include <gmock/gmock.h>

namespace clbench::testing {
namespace {

using trace::Arg;
using trace::Builder;
using trace::Function;

std::vector<std::string_view> functions_in(const trace::Trace& calls) {
  std::vector<std::string_view> names;
  for (const trace::Call& call : calls.calls) names.push_back(call.prototype().name);
  return names;
}

/// A write that waits for a user event, between a retain and a release of its buffer.
trace::Trace held_write() {
  Builder calls;
  const trace::Object context = calls.context();
  const trace::Object queue = calls.queue(context, CL_QUEUE_PROFILING_ENABLE);
  const trace::Object buffer = calls.buffer(context, 4096);
  calls.add(Function::clRetainMemObject, {{"memobj", buffer}});
  const trace::Object event = calls.add(Function::clCreateUserEvent, {{"context", context}});
  calls.add(Function::clEnqueueWriteBuffer, {{"command_queue", queue},
                                             {"buffer", buffer},
                                             {"size", 4096},
                                             {"ptr", calls.host(Bytes(4096, 7))},
                                             {"event_wait_list", Arg::list({event})},
                                             {"event", Builder::wanted()}});
  calls.add(Function::clSetUserEventStatus, {{"event", event}});
  calls.add(Function::clReleaseMemObject, {{"memobj", buffer}});
  return calls.take();
}

TEST(TracePasses, RemovingACallRepairsItsUsers) {
  const auto without = [](std::size_t position) {
    return shrink::without_calls(held_write(), {&position, 1});
  };
  EXPECT_THAT(functions_in(without(2)),
              ::testing::ElementsAre("clCreateContext", "clCreateCommandQueue", "clCreateUserEvent",
                                     "clSetUserEventStatus"));
  EXPECT_THAT(functions_in(without(3)), ::testing::Not(::testing::Contains("clReleaseMemObject")));
  const trace::Call write = without(4).calls.at(4);
  EXPECT_EQ(write.function, Function::clEnqueueWriteBuffer);
  EXPECT_TRUE(write["event_wait_list"].is_null());
  EXPECT_EQ(write["num_events_in_wait_list"].number, 0U);
}

TEST(TracePasses, LeaveOnlyTheCallsFlagsAndSizesThatAreNeeded) {
  const auto writes_16_bytes = [](const trace::Trace& calls, std::size_t) {
    for (const trace::Call& call : calls.calls) trace::require_well_formed(call);
    return std::ranges::any_of(
        calls.calls, [](const trace::Call& call) { return call["ptr"].data().size() >= 16; });
  };
  shrink::Reducer<trace::Trace> reducer(held_write(), 1, {writes_16_bytes, trace::trace_text});
  reducer.run(shrink::trace_passes());
  const std::vector<trace::Call> calls = reducer.best().calls;
  ASSERT_EQ(calls.size(), 4U);
  EXPECT_EQ(calls[1]["properties"].number, 0U);
  EXPECT_EQ(calls[2]["size"].number, 16U);
  EXPECT_EQ(calls[3]["ptr"].data().size(), 16U);
  EXPECT_FALSE(calls[3].event());
}

class CallsReproducer : public ::testing::Test {
 protected:
  /// Records a mode of the program on a right driver, and returns its failure under the quirks.
  std::string failure(const std::string& mode, const std::string& quirks) const {
    box.write("bench.toml", pocl_driver() + quirk_driver(quirks));
    box.shell("bench record --out a.clrec --calls-only --driver pocl -- calls-app " + mode);
    const auto row =
        box.shell("bench replay a.clrec --retries 0 --format json --case '*/calls' --driver quirk")
            .json()["results"]
            .at(0);
    return row["signature"].is_string() ? row["signature"].get<std::string>() : row.dump();
  }

  void expect_pass_on_a_right_driver() const {
    const Finished run = box.shell(
        "cd bug && cc -std=c99 -Wall -Wextra -Werror repro.c -lOpenCL && OCL_ICD_VENDORS=pocl.icd "
        "./a.out");
    EXPECT_EQ(run.status, 0) << run.out << run.err;
  }

  Sandbox box;
};

TEST_F(CallsReproducer, ALostFillShrinksToAFewCallsThatFailOnlyThere) {
  // With junk in new memory, a fill of zeros would seem to show the bug too.
  const Finished finished = box.shell("MALLOC_PERTURB_=65 bench shrink --format json --out bug " +
                                      failure("transfers", "ignore:clEnqueueFillBuffer"));
  ASSERT_EQ(finished.status, 0) << finished.err;
  EXPECT_GT(finished.json()["calls_before"], 15);
  EXPECT_LE(finished.json()["calls_after"], 6);
  EXPECT_EQ(finished.json()["reproduced"], true);
  EXPECT_THAT(
      box.read("bug/report.md"),
      ::testing::AllOf(::testing::HasSubstr("the host reads what clEnqueueFillBuffer wrote"),
                       ::testing::HasSubstr(" made it 0x09")));
  EXPECT_THAT(box.read("bug/repro.c"),
              ::testing::AllOf(::testing::HasSubstr("  CHECK(clEnqueueFillBuffer, queue1, "),
                               ::testing::Not(::testing::HasSubstr("pthread_create"))));
  expect_pass_on_a_right_driver();
}

TEST_F(CallsReproducer, KeepsMapsImagesAndSvm) {
  EXPECT_EQ(box.shell("bench repro --format json --no-workaround --out bug " +
                      failure("transfers", "ignore:clEnqueueFillBuffer"))
                .json()["reproduced"],
            true);
  expect_pass_on_a_right_driver();
}

TEST_F(CallsReproducer, KeepsThreadsAndCallbacks) {
  EXPECT_EQ(box.shell("bench repro --format json --no-workaround --out bug " +
                      failure("threads", "segv:clCreateCommandQueue"))
                .json()["reproduced"],
            true);
  EXPECT_THAT(box.read("bug/repro.c"), ::testing::HasSubstr("pthread_create"));
  expect_pass_on_a_right_driver();
}

}  // namespace
}  // namespace clbench::testing
