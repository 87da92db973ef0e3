#include "plans/trace/opencl.hpp"

#include <gmock/gmock.h>

#include <random>
#include <set>

#include "plans/trace/builder.hpp"
#include "plans/trace/region.hpp"
#include "plans/trace/stream.hpp"
#include "plans/trace/text.hpp"
#include "support/error.hpp"

namespace clbench::trace {
namespace {

using enum Function;
using ::testing::HasSubstr;

Trace sample_trace() {
  Builder trace;
  const Object context = trace.context(), queue = trace.queue(context, CL_QUEUE_PROFILING_ENABLE);
  const Object buffer =
      trace.add(clCreateBuffer, {{"context", context},
                                 {"flags", CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR},
                                 {"host_ptr", trace.host(Bytes(5000, 7))}});
  const Object gate = trace.add(clCreateUserEvent, {{"context", context}});
  trace.add(clEnqueueReadBuffer, {{"command_queue", queue},
                                  {"buffer", buffer},
                                  {"blocking_read", CL_TRUE},
                                  {"size", 4},
                                  {"ptr", trace.host(Bytes{1, 2, 3, 4})},
                                  {"event_wait_list", Arg::list({gate})},
                                  {"event", Builder::wanted()}});
  trace.last().returns_after = 6;
  trace.last().status = CL_SUCCESS;
  trace.add(clSetUserEventStatus, {{"event", gate}});
  trace.last().thread = 1;
  trace.add(
      clCreateImage2D,
      {{"context", context}, {"image_format", Arg::list({CL_R, CL_FLOAT})}, {"image_width", 3}});
  trace.last().status = CL_INVALID_IMAGE_SIZE;
  trace.add(clFinish, {{"command_queue", queue}});
  trace.last().returns_after = Call::never;
  Trace made = trace.take();
  made.kernels[{Kind::kernel, 1}] = {.name = "scale", .required_group = {4, 1, 1}};
  made.calls_left_out = 3;
  return made;
}

TEST(TableOfCalls, SaysWhatEachParameterIs) {
  const Prototype& read = prototype_of(clEnqueueReadBuffer);
  EXPECT_EQ(read.parameters.size(), 9);
  EXPECT_EQ(read.parameters[5].form, Form::memory);
  EXPECT_EQ(read.parameters[5].direction, Direction::out);
  EXPECT_EQ(read.parameters[5].length, 4);
  EXPECT_EQ(read.wait_list, 7);
  EXPECT_EQ(read.event, 8);
  EXPECT_EQ(prototype_of(clSetEventCallback).parameters[2].c_type,
            "void (*)(cl_event, cl_int, void*)");
  EXPECT_EQ(prototype_of(clSVMAlloc).result.type.kind, Kind::svm);
  for (const Prototype& prototype : prototypes()) {
    EXPECT_LE(prototype.parameters.size(), max_parameters);
    EXPECT_EQ(function_named(prototype.name), prototype.function);
  }
}

TEST(TraceText, NamesObjectsConstantsAndErrors) {
  EXPECT_EQ(trace_text(sample_trace()),
            R"(    1 clCreateContext(NULL, 1, {device1}, NULL, NULL, &error) = context1
    2 clCreateCommandQueue(context1, device1, CL_QUEUE_PROFILING_ENABLE, &error) = queue1
    3 clCreateBuffer(context1, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, 5000, host1<07070707070707070707070707070707... 5000 bytes>, &error) = mem1
    4 clCreateUserEvent(context1, &error) = event1
    5 clEnqueueReadBuffer(queue1, mem1, CL_TRUE, 0, 4, host2<01020304>, 1, {event1}, &event2) = CL_SUCCESS
    6 [thread 1] clSetUserEventStatus(event1, CL_COMPLETE)
    7 clCreateImage2D(context1, 0, {CL_R, CL_FLOAT}, 3, 0, 0, NULL, &error) = NULL, CL_INVALID_IMAGE_SIZE
    8 clFinish(queue1) = ? (it never returned)
The trace stops here: 3 later calls did not fit in --max-size.
)");
}

TEST(TraceStream, KeepsEverything) {
  const Trace trace = sample_trace(), read = unpacked_trace(packed(trace));
  EXPECT_EQ(trace_text(read), trace_text(trace));
  EXPECT_EQ(stream_of(read), stream_of(trace));
  EXPECT_EQ(read.calls[4].returns_after, 6);
  EXPECT_EQ(read.calls[2]["host_ptr"].data().bytes(), Bytes(5000, 7));
  EXPECT_EQ(read.kernels.at({Kind::kernel, 1}).required_group[0], 4);
}

TEST(TraceStream, RefusesAListThatIsShorterThanItsCount) {
  Trace trace = sample_trace();
  trace.calls[4].at("num_events_in_wait_list") = 1000;
  EXPECT_THAT([&] { trace_from(stream_of(trace)); },
              ::testing::ThrowsMessage<InputError>(HasSubstr("malformed event_wait_list")));
}

TEST(TraceStream, DamageIsRefusedOrHarmless) {
  const std::string stream = stream_of(sample_trace());
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 1000; ++round) {
    std::string damaged = stream.substr(0, round % 4 == 0 ? 1 + random() % stream.size() : ~0U);
    damaged[random() % damaged.size()] = static_cast<char>(random());
    try {
      trace_text(trace_from(damaged));
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 500);
}

TEST(TraceCalls, SayWhatTheyMakeAndUse) {
  std::set<std::string> made, used;
  const Call read = sample_trace().calls[4];
  for_each_made(read, [&](Object object) { made.insert(name_of(object)); });
  for_each_used(read, [&](Object object) { used.insert(name_of(object)); });
  EXPECT_THAT(made, ::testing::ElementsAre("event2", "host2"));
  EXPECT_THAT(used, ::testing::ElementsAre("event1", "mem1", "queue1"));
}

TEST(Regions, OverlapOnlyWhereTheyShareAByte) {
  const Region left{0, 4, 3, 1, 8, 24};
  EXPECT_FALSE(overlap(left, left.moved(4)));
  EXPECT_TRUE(overlap(left, left.moved(5)));
  EXPECT_FALSE(overlap(left, {20, 100}));
  EXPECT_EQ(left.end(), 20);
  EXPECT_EQ((Region{~Word{0} - 1, 4}).end(), ~Word{0});
}

}  // namespace
}  // namespace clbench::trace
