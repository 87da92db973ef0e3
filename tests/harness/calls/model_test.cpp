#include "plans/trace/opencl.hpp"

#include <gmock/gmock.h>

#include <numeric>

#include "harness/judge/model/model.hpp"
#include "harness/judge/model/probes.hpp"
#include "harness/run/player/endings.hpp"
#include "plans/trace/builder.hpp"

namespace clbench::model {
namespace {

using F = Function;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using trace::Builder;

class ApiModel : public ::testing::Test {
 protected:
  Object fill(Object on, Object target, std::uint8_t byte, const std::vector<Arg>& waits = {},
              Word offset = 0, Word size = 16) {
    return b.add(F::clEnqueueFillBuffer,
                 {{"command_queue", on},
                  {"buffer", target},
                  {"pattern", Arg::of(trace::Data(Bytes{byte}))},
                  {"offset", offset},
                  {"size", size},
                  {"event_wait_list", waits.empty() ? Arg() : Arg::list(waits)},
                  {"event", Builder::wanted()}});
  }
  void read(Object on, Object source, Word size = 16) {
    b.add(F::clEnqueueReadBuffer, {{"command_queue", on},
                                   {"buffer", source},
                                   {"blocking_read", CL_TRUE},
                                   {"size", size},
                                   {"ptr", b.host()}});
  }
  Object user_event() { return b.add(F::clCreateUserEvent, {{"context", context}}); }
  Object part(Word origin, Word size, Word flags = 0) {
    return b.add(F::clCreateSubBuffer, {{"buffer", buffer},
                                        {"flags", flags},
                                        {"buffer_create_type", CL_BUFFER_CREATE_TYPE_REGION},
                                        {"buffer_create_info", Arg::list({origin, size})}});
  }

  /// The names of the certain findings. It also keeps the last expectation and prediction.
  std::vector<std::string_view> errors() {
    std::vector<std::string_view> names;
    predicted = {};
    const auto keep = [&](const Call&, const Expectation& expected,
                          const std::vector<Arrival>& arrivals) {
      last = expected;
      if (!arrivals.empty()) predicted = prediction_of((arrived = arrivals.back()).bytes);
    };
    for (const Finding& finding : analyse(b.trace(), keep)) {
      if (finding.certain) names.push_back(name_of(finding.kind));
    }
    return names;
  }

  Builder b;
  Object context = b.context(), queue = b.queue(context), other = b.queue(context),
         unordered = b.queue(context, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
         buffer = b.buffer(context, 16);
  Expectation last;
  Arrival arrived;
  Prediction predicted;
};

TEST_F(ApiModel, PredictsBytesThroughSubBuffersAndNamesTheWrongOne) {
  fill(queue, buffer, 1, {}, 0, 12);
  fill(queue, part(4, 8), 2, {}, 2, 2);
  read(queue, buffer);
  EXPECT_THAT(errors(), IsEmpty());
  Bytes right{1, 1, 1, 1, 1, 1, 2, 2, 1, 1, 1, 1, 9, 9, 9, 9};
  EXPECT_FALSE(judge(arrived, right));
  right[7] = 1;
  EXPECT_EQ(judge(arrived, right).value().rule, "the host reads what clEnqueueFillBuffer wrote");
}

TEST_F(ApiModel, DemandsARefusalOfFlagsOnlyWhereTheSpecificationListsAnError) {
  const auto blames_success = [&] {
    errors();
    Call made = b.last();
    made.status = CL_SUCCESS;
    return judge(made, last).has_value();
  };
  part(0, 8, CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY);
  EXPECT_FALSE(blames_success());
  part(0, 8, CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS);
  EXPECT_FALSE(blames_success());
  part(0, 8, CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
  EXPECT_TRUE(blames_success());
  b.add(F::clCreateBuffer,
        {{"context", context}, {"flags", CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY}, {"size", 16}});
  EXPECT_TRUE(blames_success());
  EXPECT_THAT(errors(),
              ElementsAre("invalid_call", "invalid_call", "invalid_call", "invalid_call"));
}

TEST_F(ApiModel, FindsAHazardAcrossQueuesAndPredictsNothingAfterIt) {
  fill(queue, buffer, 1);
  read(other, buffer);
  EXPECT_THAT(errors(), ElementsAre("hazard"));
  EXPECT_THAT(predicted.bytes, IsEmpty());
}

TEST_F(ApiModel, EventsBarriersAndTheHostsWaitsGiveOrder) {
  const Object first = fill(queue, buffer, 1);
  const Object second = fill(unordered, buffer, 2, {first});
  fill(unordered, b.buffer(context, 16), 0, {second});
  fill(unordered, buffer, 3, {second});
  b.add(F::clEnqueueBarrierWithWaitList, {{"command_queue", unordered}});
  fill(unordered, buffer, 4);
  b.add(F::clFinish, {{"command_queue", unordered}});
  read(other, buffer);
  EXPECT_THAT(errors(), IsEmpty());
  EXPECT_EQ(predicted.bytes, Bytes(16, 4));
}

TEST_F(ApiModel, AMarkerHoldsNothingBack) {
  fill(unordered, buffer, 1);
  b.add(F::clEnqueueMarkerWithWaitList, {{"command_queue", unordered}});
  fill(unordered, buffer, 2);
  EXPECT_THAT(errors(), ElementsAre("hazard"));
}

TEST_F(ApiModel, AHeldCommandRunsAfterWhatTheHostWaitedForMeanwhile) {
  const Object gate = user_event();
  fill(queue, buffer, 1, {gate});
  b.add(F::clWaitForEvents, {{"event_list", Arg::list({fill(other, buffer, 2)})}});
  b.add(F::clSetUserEventStatus, {{"event", gate}});
  read(queue, buffer);
  EXPECT_THAT(errors(), IsEmpty());
  EXPECT_EQ(predicted.bytes, Bytes(16, 1));
}

TEST_F(ApiModel, AHeldCommandMustNotHaveStarted) {
  b.query(F::clGetEventInfo, fill(queue, buffer, 1, {user_event()}),
          CL_EVENT_COMMAND_EXECUTION_STATUS);
  errors();
  Call made = b.last();
  made.status = CL_SUCCESS;
  made.at("param_value") = Arg::list({CL_QUEUED});
  EXPECT_FALSE(judge(made, last));
  made.at("param_value") = Arg::list({CL_COMPLETE});
  EXPECT_THAT(judge(made, last).value().rule, ::testing::StartsWith("no command starts before"));
}

TEST_F(ApiModel, AWaitOnAUserEventNeedsAnotherThread) {
  const Object gate = user_event();
  fill(queue, buffer, 1, {gate});
  b.add(F::clFinish, {{"command_queue", queue}});
  EXPECT_THAT(errors(), ElementsAre("never_set"));
  b.last().returns_after = b.last().number + 1;
  b.add(F::clSetUserEventStatus, {{"event", gate}});
  b.last().thread = 1;
  EXPECT_THAT(errors(), IsEmpty());
}

TEST_F(ApiModel, AFailedUserEventTerminatesItsFirstWaiterAndLeavesTheRestOpen) {
  const Object gate = user_event(), first = fill(queue, buffer, 1, {gate});
  b.add(F::clSetUserEventStatus, {{"event", gate}, {"execution_status", -1}});
  b.query(F::clGetEventInfo, first, CL_EVENT_COMMAND_EXECUTION_STATUS);
  errors();
  EXPECT_EQ(last.answer.value().match, Answer::Match::other_than);
  read(queue, buffer);
  EXPECT_THAT(errors(), IsEmpty());
  EXPECT_EQ(last.result, Result::left_out);
}

TEST_F(ApiModel, ProbesAskWhetherAHeldCommandHasStartedAndFinishItsQueue) {
  const Object gate = user_event();
  fill(queue, buffer, 1, {gate});
  b.last().at("event") = {};
  b.add(F::clSetUserEventStatus, {{"event", gate}});
  const auto calls = with_probes(b.trace()).calls;
  const auto tail = std::span(calls).last(6);
  EXPECT_EQ(tail[1].function, F::clFlush);
  EXPECT_EQ(tail[2]["event"].object, tail[0].event());
  EXPECT_GT(tail[2].pause_ms, 0);
  EXPECT_EQ(tail[4].function, F::clFinish);
  EXPECT_EQ(tail[5]["buffer"].object, buffer);
}

TEST_F(ApiModel, PredictsTheLocalIdsOfALaunchThatLeavesARequiredSizeOpen) {
  const Object kernel = b.kernel(context, "", "k");
  b.add(F::clEnqueueNDRangeKernel,
        {{"command_queue", queue}, {"kernel", kernel}, {"global_work_size", Arg::list({4})}});
  trace::Trace launch = b.take();
  launch.kernels[kernel] = {.name = "k", .required_group = {2, 1, 1}};
  b = Builder(with_probes(launch));
  EXPECT_THAT(errors(), IsEmpty());
  EXPECT_EQ(predicted.bytes, bytes_of(std::array{0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0}));
}

TEST_F(ApiModel, ALaunchAboveItsKernelsLimitIsMadeOnlyIfItOnceSucceeded) {
  const Object kernel = b.kernel(context, "", "k");
  b.add(F::clEnqueueNDRangeKernel, {{"command_queue", queue},
                                    {"kernel", kernel},
                                    {"global_work_size", Arg::list({1024})},
                                    {"local_work_size", Arg::list({1024})}});
  trace::Trace launch = b.take();
  launch.kernels[kernel] = {.name = "k", .max_group_size = 256};
  b = Builder(launch);
  errors();
  EXPECT_EQ(last.result, Result::unsupported);
  b.last().status = CL_SUCCESS;
  EXPECT_THAT(errors(), IsEmpty());
  EXPECT_EQ(last.result, Result::open);
  b.last().status = CL_INVALID_WORK_GROUP_SIZE;
  errors();
  EXPECT_TRUE(last.exceeds_device);
}

TEST_F(ApiModel, ABufferHasNoAnswerToAQueryOfPipes) {
  b.query(F::clGetPipeInfo, buffer, CL_PIPE_PACKET_SIZE);
  EXPECT_THAT(errors(), ElementsAre("invalid_call"));
}

TEST_F(ApiModel, FollowsReferences) {
  const Object child = part(0, 8);
  b.add(F::clReleaseMemObject, {{"memobj", buffer}});
  fill(queue, child, 1, {}, 0, 8);
  b.add(F::clReleaseMemObject, {{"memobj", child}});
  EXPECT_THAT(errors(), IsEmpty());
  fill(queue, buffer, 1);
  b.add(F::clReleaseMemObject, {{"memobj", child}});
  EXPECT_THAT(errors(), ElementsAre("use_after_release", "released_too_often"));
}

TEST_F(ApiModel, AnInvalidCallMustBeRefusedAndAValidOneMustNot) {
  fill(queue, buffer, 1, {}, 8, 9);
  EXPECT_THAT(errors(), ElementsAre("invalid_call"));
  Call made = b.last();
  made.status = CL_SUCCESS;
  EXPECT_TRUE(judge(made, last));
  made.status = CL_INVALID_VALUE;
  EXPECT_FALSE(judge(made, last));
  EXPECT_EQ(judge(made, {}).value().error, CL_INVALID_VALUE);
  made.status = CL_OUT_OF_RESOURCES;
  EXPECT_FALSE(judge(made, {}));
}

TEST_F(ApiModel, ACopyWithinABufferIsRefusedOnlyIfItOverlaps) {
  for (const auto& [x, result] :
       {std::pair(2, Result::succeeds), {1, Result::refused}, {8, Result::succeeds}}) {
    b.add(F::clEnqueueCopyBufferRect, {{"command_queue", queue},
                                       {"src_buffer", buffer},
                                       {"dst_buffer", buffer},
                                       {"src_origin", Arg::list({0, 0, 0})},
                                       {"dst_origin", Arg::list({x, 0, 0})},
                                       {"region", Arg::list({2, 2, 1})},
                                       {"src_row_pitch", 4},
                                       {"dst_row_pitch", 4}});
    errors();
    EXPECT_EQ(last.result, result) << x;
  }
}

TEST_F(ApiModel, AFillMayRoundEitherWayOnlyNearHalfAStep) {
  const Object image =
      b.add(F::clCreateImage2D, {{"context", context},
                                 {"image_format", Arg::list({CL_BGRA, CL_UNORM_INT8})},
                                 {"image_width", 1},
                                 {"image_height", 1}});
  Builder::Args box{{"command_queue", queue},
                    {"image", image},
                    {"origin", Arg::list({0, 0, 0})},
                    {"region", Arg::list({1, 1, 1})}};
  auto filling = box;
  filling.emplace_back(
      "fill_color",
      Arg::of(trace::Data(bytes_of(std::array{10.7F / 255, 10.5F / 255, -1.F, 2.F}))));
  b.add(F::clEnqueueFillImage, filling);
  box.insert(box.end(), {{"blocking_read", CL_TRUE}, {"ptr", b.host()}});
  b.add(F::clEnqueueReadImage, box);
  EXPECT_THAT(errors(), IsEmpty());
  EXPECT_THAT(predicted.known, ElementsAre(1, 0, 1, 1));
  EXPECT_THAT(predicted.bytes, ElementsAre(0, ::testing::_, 11, 255));
}

TEST_F(ApiModel, FollowsAMappingAndFindsACommandOnIt) {
  const Object mapping = b.add(F::clEnqueueMapBuffer, {{"command_queue", queue},
                                                       {"buffer", buffer},
                                                       {"blocking_map", CL_TRUE},
                                                       {"map_flags", CL_MAP_WRITE},
                                                       {"size", 16}});
  b.add(F::host_write, {{"ptr", mapping}, {"data", Arg::of(trace::Data(Bytes(16, 5)))}});
  const Builder mapped = b;
  b.add(F::clEnqueueUnmapMemObject,
        {{"command_queue", queue}, {"memobj", buffer}, {"mapped_ptr", mapping}});
  read(queue, buffer);
  EXPECT_THAT(errors(), IsEmpty());
  EXPECT_EQ(predicted.bytes, Bytes(16, 5));
  b = mapped;
  read(queue, buffer);
  EXPECT_THAT(errors(), ElementsAre("used_while_mapped"));
}

TEST_F(ApiModel, OpenMapsForWritingMayTouchButNotOverlap) {
  const auto map = [&](Object memory, Word flags, Word offset, Word size) {
    return b.add(F::clEnqueueMapBuffer, {{"command_queue", queue},
                                         {"buffer", memory},
                                         {"blocking_map", CL_TRUE},
                                         {"map_flags", flags},
                                         {"offset", offset},
                                         {"size", size}});
  };
  const Object tail = part(4, 12);
  const Object head = map(buffer, CL_MAP_WRITE, 0, 8);
  const Builder mapped = b;
  map(buffer, CL_MAP_WRITE, 8, 8);
  map(buffer, CL_MAP_READ, 0, 8);
  b.add(F::clEnqueueUnmapMemObject,
        {{"command_queue", queue}, {"memobj", buffer}, {"mapped_ptr", head}});
  map(buffer, CL_MAP_WRITE, 0, 8);
  EXPECT_THAT(errors(), IsEmpty());
  b = mapped;
  map(tail, CL_MAP_WRITE_INVALIDATE_REGION, 3, 4);
  EXPECT_THAT(errors(), ElementsAre("invalid_call"));
  EXPECT_EQ(last.result, Result::open);
}

TEST_F(ApiModel, AContextNeedsOnePlatformThatIsNotNull) {
  const auto result_with = [&](std::vector<Arg> properties) {
    properties.emplace_back(0);
    b.add(F::clCreateContext,
          {{"properties", Arg::list(properties)}, {"devices", Arg::list({b.device})}});
    errors();
    return last.result;
  };
  const Object platform{Kind::platform, 1};
  EXPECT_EQ(result_with({CL_CONTEXT_PLATFORM, platform}), Result::succeeds);
  EXPECT_EQ(result_with({CL_CONTEXT_PLATFORM, Arg()}), Result::open);
  EXPECT_EQ(result_with({CL_CONTEXT_PLATFORM, platform, CL_CONTEXT_PLATFORM, platform}),
            Result::refused);
  EXPECT_EQ(result_with({CL_CONTEXT_PLATFORM, platform, CL_CONTEXT_INTEROP_USER_SYNC, 1}),
            Result::unsupported);
}

TEST_F(ApiModel, AProgramThatEndsInsideALaterCallDidNotGiveUpAtAFailedOne) {
  b.buffer(context, 0);
  b.last().status = CL_INVALID_BUFFER_SIZE;
  b.add(F::clReleaseContext, {{"context", context}});
  trace::Trace calls = b.take();
  calls.program_failed = true;
  EXPECT_EQ(player::fatal_call(calls), calls.calls.size() - 2);
  calls.calls.back().returns_after = Call::never;
  EXPECT_EQ(player::fatal_call(calls), std::nullopt);
  calls.calls.back().thread = 1;
  EXPECT_EQ(player::fatal_call(calls), calls.calls.size() - 2);
}

TEST_F(ApiModel, NamesANullItemOfAWaitList) {
  fill(queue, buffer, 1, {Arg()});
  EXPECT_THAT(errors(), ElementsAre("invalid_call"));
  EXPECT_EQ(last.reason, "an item of event_wait_list is NULL");
  EXPECT_EQ(last.error, CL_INVALID_EVENT_WAIT_LIST);
}

TEST_F(ApiModel, AKernelMakesItsBuffersUnknownAndItsHazardsUncertain) {
  fill(queue, buffer, 1);
  const Object kernel = b.kernel(context, "kernel void k(global int* a) {}", "k");
  b.add(F::clSetKernelArg, {{"kernel", kernel}, {"arg_value", buffer}});
  b.add(F::clEnqueueTask, {{"command_queue", queue}, {"kernel", kernel}});
  read(queue, buffer);
  b.add(F::clEnqueueTask, {{"command_queue", queue}, {"kernel", kernel}});
  read(other, buffer);
  EXPECT_THAT(errors(), IsEmpty());
  EXPECT_THAT(predicted.bytes, IsEmpty());
  EXPECT_THAT(analyse(b.trace()),
              ::testing::Contains(::testing::Field(&Finding::kind, Mistake::hazard)));
}

TEST_F(ApiModel, ASourceMayChangeOnlyOnceItsWriteIsComplete) {
  const Arg source = b.host(Bytes(16, 1));
  b.add(F::clEnqueueWriteBuffer, {{"command_queue", queue}, {"buffer", buffer}, {"ptr", source}});
  const Builder pending = b;
  b.add(F::clFinish, {{"command_queue", queue}});
  b.add(F::host_changed, {{"ptr", source.object}});
  EXPECT_THAT(errors(), IsEmpty());
  b = pending;
  b.add(F::host_changed, {{"ptr", source.object}});
  EXPECT_THAT(errors(), ElementsAre("source_changed"));
}

TEST_F(ApiModel, ManySmallWritesKeepTheirPredictions) {
  const Object large = b.buffer(context, 200);
  Bytes right(200);
  std::iota(right.begin(), right.end(), 0);
  for (const std::uint8_t byte : right) fill(queue, large, byte, {}, byte, 1);
  read(queue, large, 200);
  EXPECT_THAT(errors(), IsEmpty());
  EXPECT_EQ(predicted.bytes, right);
}

}  // namespace
}  // namespace clbench::model
