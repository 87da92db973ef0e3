#include "plans/trace/opencl.hpp"

#include "harness/run/player/breakdown.hpp"

#include <gmock/gmock.h>

#include <map>
#include <string>
#include <vector>

#include "harness/run/player/timer.hpp"
#include "plans/trace/builder.hpp"

namespace clbench::player {
namespace {

using ::testing::Pair;
using ::testing::UnorderedElementsAre;
using enum trace::Function;
using Role = HostSpan::Role;

class Breakdown : public ::testing::Test {
 protected:
  std::size_t add(Function function, trace::Builder::Args args = {}) {
    args.emplace_back("command_queue", queue);
    calls.add(function, args);
    return calls.trace().calls.size() - 1;
  }
  std::size_t launch(Word local = 8) {
    return add(clEnqueueNDRangeKernel, {{"kernel", kernel},
                                        {"global_work_size", Arg::list({64})},
                                        {"local_work_size", Arg::list({local})}});
  }
  std::size_t read(bool blocks) {
    return add(clEnqueueReadBuffer,
               {{"buffer", buffer}, {"blocking_read", blocks}, {"size", 4}, {"ptr", calls.host()}});
  }

  /// Returns the entries that have time, and keeps every count.
  std::map<std::string, double> times(const Timeline& timeline) {
    trace::Trace whole = calls.trace();
    whole.kernels[kernel].name = "k";
    std::map<std::string, double> found;
    for (const ProfileEntry& entry : breakdown(whole, timeline)) {
      if (entry.time_ns != 0) found[entry.name] = entry.time_ns;
      counts[entry.name] = entry.count;
    }
    return found;
  }

  trace::Builder calls;
  Object context = calls.context();
  Object queue = calls.queue(context);
  Object buffer = calls.buffer(context, 64);
  Object kernel = calls.kernel(context, "kernel void k() {}", "k");
  std::map<std::string, std::uint64_t> counts;
};

TEST_F(Breakdown, CountsTheDeviceWhileThePlayerWorksButNotThePlayer) {
  launch();
  const std::size_t second = launch();
  const std::size_t finish = add(clFinish);
  EXPECT_THAT(times({{{second, Role::call, {1000, 1010}}, {finish, Role::call, {1500, 1630}}},
                     {{second, {1100, 1600}}}}),
              UnorderedElementsAre(Pair("clEnqueueNDRangeKernel", 10), Pair("k", 500),
                                   Pair("clFinish", 30)));
}

TEST_F(Breakdown, GivesTheWaitBeforeEachNewGroupSizeToTheBuilds) {
  const std::size_t first = launch(), again = launch(), resized = launch(16);
  const std::size_t finish = add(clFinish);
  EXPECT_THAT(times({{{first, Role::call, {0, 1}},
                      {again, Role::call, {1, 3}},
                      {resized, Role::call, {3, 7}},
                      {finish, Role::call, {7, 400}}},
                     {{first, {107, 110}}, {again, {120, 130}}, {resized, {330, 400}}}}),
              UnorderedElementsAre(Pair(first_launches, 305), Pair("clEnqueueNDRangeKernel", 2),
                                   Pair("k", 83), Pair("clFinish", 10)));
  EXPECT_EQ(counts["k"], 3);
  EXPECT_EQ(counts[first_launches], 2);
}

TEST_F(Breakdown, ChargesABlockingReadOnlyForItsOwnPart) {
  launch();
  const std::size_t earlier = launch(), blocking = read(true);
  EXPECT_THAT(
      times({{{blocking, Role::call, {0, 100}}}, {{earlier, {5, 60}}, {blocking, {70, 90}}}}),
      UnorderedElementsAre(Pair("idle in clEnqueueReadBuffer", 5), Pair("k", 55),
                           Pair("clEnqueueReadBuffer", 40)));
  EXPECT_EQ(counts["clEnqueueReadBuffer"], 1);
}

TEST_F(Breakdown, SharesTimeAmongCommandsThatOverlap) {
  const std::size_t kernels = launch(), transfer = read(false);
  EXPECT_THAT(times({{}, {{kernels, {0, 100}}, {transfer, {60, 120}}}}),
              UnorderedElementsAre(Pair("k", 80), Pair("clEnqueueReadBuffer", 40)));
}

/// Makes three commands, a millisecond apart, on a device clock that has this rate.
std::vector<EventTimes> events_at(double rate, std::uint64_t length = 500'000) {
  constexpr std::uint64_t epoch = 1'800'000'000'000'000'000;
  std::vector<EventTimes> events;
  for (std::size_t i = 0; i < 3; ++i) {
    const double begin_ns = 1e6 * static_cast<double>(i);
    const std::uint64_t queued = epoch + static_cast<std::uint64_t>(rate * begin_ns);
    events.push_back({i,
                      {begin_ns, begin_ns + 100},
                      begin_ns + 9e5,
                      queued,
                      queued + 1000,
                      queued + 1000 + length});
  }
  return events;
}

TEST(EventTimes, AreTrueOnlyIfTheyHaveALengthAndKeepPace) {
  EXPECT_TRUE(are_true(events_at(1)));
  EXPECT_FALSE(are_true(events_at(1, 1)));
  EXPECT_FALSE(are_true(events_at(3.0 / 125, 12'000)));
  EXPECT_FALSE(are_true(events_at(10)));
  EXPECT_FALSE(are_true({}));
}

TEST(EventTimes, FollowADriftingClockAndStayWithinWhatTheHostSaw) {
  const CommandSpan last = on_host_clock(events_at(1.01)).back();
  EXPECT_NEAR(last.time.begin_ns, 2'001'000, 100);
  EXPECT_EQ(last.time.length_ns(), 500'000);
  EXPECT_EQ(on_host_clock(events_at(1, 1ULL << 50)).back().time.end_ns, 2.9e6);
}

TEST(ReadData, DiffersGrosslyOnlyBeyondRounding) {
  std::vector<double> recorded, rounded;
  for (int i = 1; i <= 32; ++i) {
    recorded.push_back(i / 7.0);
    rounded.push_back(i / 7.0 * (1 + 1e-7));
  }
  EXPECT_FALSE(is_grossly_different(bytes_of_each(recorded), bytes_of_each(rounded)));
  EXPECT_TRUE(is_grossly_different(bytes_of_each(recorded), Bytes(256)));
}

TEST(Profiling, IsEnabledBesideAQueuesOtherProperties) {
  trace::Builder calls;
  calls.add(clCreateCommandQueueWithProperties,
            {{"context", calls.context()},
             {"device", trace::Builder::device},
             {"properties", Arg::list({CL_QUEUE_SIZE, 64, CL_QUEUE_PROPERTIES, 1, 0})}});
  trace::Trace changed = calls.take();
  enable_profiling(changed);
  EXPECT_EQ(model::queue_properties(changed.calls.back()), 1 | CL_QUEUE_PROFILING_ENABLE);
  EXPECT_EQ(model::property(changed.calls.back()["properties"], CL_QUEUE_SIZE), 64);
}

}  // namespace
}  // namespace clbench::player
