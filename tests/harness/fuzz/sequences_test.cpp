#include "plans/trace/opencl.hpp"

#include <gmock/gmock.h>

#include "harness/investigate/fuzz/call_log.hpp"
#include "harness/investigate/fuzz/script_passes.hpp"
#include "harness/judge/model/model.hpp"
#include "harness/judge/model/state.hpp"
#include "plans/trace/builder.hpp"
#include "plans/trace/parse.hpp"
#include "plans/trace/text.hpp"
#include "support/error.hpp"

namespace clbench::sequences {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

trace::DeviceInfo rich_device(trace::Word type = CL_DEVICE_TYPE_CPU) {
  trace::DeviceInfo device{.extensions = "cl_khr_command_buffer",
                           .numbers = {{CL_DEVICE_TYPE, type},
                                       {CL_DEVICE_MAX_COMPUTE_UNITS, 4},
                                       {CL_DEVICE_MEM_BASE_ADDR_ALIGN, 1024},
                                       {CL_DEVICE_QUEUE_PROPERTIES, 3},
                                       {CL_DEVICE_SVM_CAPABILITIES, 11},
                                       {CL_DEVICE_IMAGE_PITCH_ALIGNMENT, 4},
                                       {CL_DEVICE_PIPE_SUPPORT, 1}},
                           .partition_types = {CL_DEVICE_PARTITION_EQUALLY},
                           .command_buffer_revision = CL_MAKE_VERSION(0, 9, 7)};
  auto& formats = device.image_formats.emplace();
  for (trace::Word image = CL_MEM_OBJECT_IMAGE2D; image <= CL_MEM_OBJECT_IMAGE1D_BUFFER; ++image) {
    for (const trace::Word access : {CL_MEM_READ_WRITE, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY})
      formats.insert({{access, image, CL_RGBA, CL_UNSIGNED_INT8}, {access, image, CL_R, CL_FLOAT}});
  }
  return device;
}

struct Review {
  std::vector<std::string> misuse;
  int refused = 0, arrivals = 0;
  bool has_doubt = false;  ///< a race has made the model give up its predictions
};

Review review_of(trace::Trace calls, const trace::DeviceInfo& device) {
  calls.devices[trace::Builder::device] = device;
  Review review;
  model::Model model;
  follow(model, calls, {},
         [&](const auto&, const model::Expectation& expected, const auto& arrived) {
           review.refused += expected.result == model::Result::refused;
           review.arrivals += static_cast<int>(arrived.size());
           if (expected.result != model::Result::refused && expected.result > model::Result::open)
             review.misuse.push_back(expected.reason);
         });
  for (const model::Finding& finding : model.findings()) {
    if (finding.kind != model::Mistake::invalid_call && finding.kind != model::Mistake::leak &&
        finding.subject != model::left_undone)
      review.misuse.push_back(finding_text(finding));
  }
  review.has_doubt = model.state().epoch != 0;
  return review;
}

TEST(Sequences, AreValidAndPredictableAndReachNearlyEveryCall) {
  const trace::DeviceInfo device = rich_device();
  Coverage coverage;
  int refused = 0, arrivals = 0;
  constexpr int seeds = 1500;
  for (int seed = 0; seed < seeds; ++seed) {
    const Sequence sequence = generate(seed, device);
    const Review review = review_of(sequence.calls, device);
    ASSERT_THAT(review.misuse, IsEmpty()) << trace_text(sequence.calls);
    ASSERT_FALSE(review.has_doubt) << trace_text(sequence.calls);
    refused += review.refused;
    arrivals += review.arrivals;
    coverage.add(sequence.calls);
  }
  EXPECT_GT(refused, seeds / 4);
  EXPECT_GT(arrivals, 3 * seeds);
  const std::vector<Coverage::Share> shares = coverage.shares(device);
  EXPECT_GE(shares[0].reached() * 10, shares[0].total * 9)
      << ::testing::PrintToString(shares[0].missed);
  EXPECT_THAT(shares[2].missed, IsEmpty());
  EXPECT_EQ(Coverage().shares(device)[0].reached(), 0U);
}

TEST(Sequences, ComeBackFromTheirScriptsAndTheirListings) {
  const trace::DeviceInfo device = rich_device();
  for (int seed = 0; seed < 150; ++seed) {
    const Sequence sequence = generate(seed, device);
    const std::string listing = listing_of(sequence.calls);
    const Sequence again = sequence_of(sequence.script, device);
    ASSERT_EQ(listing_of(again.calls), listing) << seed;
    ASSERT_EQ(again.features, sequence.features) << seed;
    ASSERT_EQ(listing_of(trace::parse_listing(listing, "x")), listing) << seed;
  }
  EXPECT_THAT(
      [] { trace::parse_listing("// A note.\n\nclFinish(queue1, 3)\n", "bug.calls"); },
      ThrowsMessage<InputError>(HasSubstr("bug.calls:3: call 1, clFinish, has a malformed")));
  EXPECT_THAT([] { trace::parse_listing("clFinish(CL_QUEUE)", "bug.calls"); },
              ThrowsMessage<InputError>(HasSubstr("bug.calls:1: 'CL_QUEUE' is no number")));
}

TEST(Sequences, ForAGpuHaveNothingThatIsRefusedOrFailsOrBlocksAThread) {
  const trace::DeviceInfo device = rich_device(CL_DEVICE_TYPE_GPU);
  for (int seed = 0; seed < 500; ++seed) {
    const trace::Trace calls = generate(seed, device).calls;
    ASSERT_EQ(review_of(calls, device).refused, 0) << seed;
    int unset_events = 0;
    for (const trace::Call& call : calls.calls) {
      ASSERT_EQ(call.returns_after, 0U) << seed;
      ASSERT_EQ(call["execution_status"].number, 0U) << seed;
      unset_events += (call.function == trace::Function::clCreateUserEvent) -
                      (call.function == trace::Function::clSetUserEventStatus);
    }
    ASSERT_EQ(unset_events, 0) << seed;
  }
}

TEST(Sequences, AvoidAWholeSetOfFeaturesButNotItsParts) {
  const trace::DeviceInfo device = rich_device();
  const Features bug{"clEnqueueFillImage", "an image of CL_R"};
  const auto count_with = [&](const std::vector<Features>& avoided, const Features& wanted) {
    int count = 0;
    for (int seed = 0; seed < 150; ++seed)
      count += std::ranges::includes(generate(seed, device, avoided).features, wanted);
    return count;
  };
  EXPECT_GT(count_with({}, bug), 0);
  EXPECT_EQ(count_with({bug}, bug), 0);
  for (const std::string& part : bug) EXPECT_GT(count_with({bug}, {part}), 0);
  EXPECT_EQ(count_with({{"a command with an event"}}, {"clEnqueueReadBuffer with an event"}), 0);
}

TEST(Sequences, StayValidAsTheyShrinkAndEndWithTheSameFeatures) {
  const trace::DeviceInfo device = rich_device();
  const auto fills_an_array = [](const trace::Trace& calls) {
    std::set<trace::Object> arrays;
    return std::ranges::any_of(calls.calls, [&](const trace::Call& call) {
      const trace::Word type = call["image_desc"].item(0).number;
      if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        arrays.insert(call.result.object);
      return call.function == trace::Function::clEnqueueFillImage &&
             arrays.contains(call["image"].object);
    });
  };
  const auto is_interesting = [&](const Script& script, std::size_t) {
    const trace::Trace calls = sequence_of(script, device).calls;
    const Review review = review_of(calls, device);
    EXPECT_THAT(review.misuse, IsEmpty()) << trace_text(calls);
    return review.refused == 0 && fills_an_array(calls);
  };
  for (int seed = 0, shrunk = 0; shrunk < 6; ++seed) {
    const Script script = generate(seed, device).script;
    if (!is_interesting(script, 0)) continue;
    ++shrunk;
    shrink::Reducer<Script> reducer(script, 1, {is_interesting, fuzz::script_identity, {}});
    reducer.run(fuzz::script_passes(true));
    EXPECT_EQ(features_text(sequence_of(reducer.best(), device).features),
              "an image of CL_MEM_OBJECT_IMAGE2D_ARRAY; clEnqueueFillImage");
  }
}

bool share_a_key(const fuzz::BugKeys& one, const fuzz::BugKeys& other) {
  return std::ranges::find_first_of(one, other) != one.end();
}

TEST(BugKeys, FeaturesJoinByAnUnusualObjectOrByACommandAndItsRule) {
  using fuzz::keys_of_features;
  const std::string image = "an image of CL_MEM_OBJECT_IMAGE2D_ARRAY";
  const Failure crash{.status = Status::crash};
  const Failure early{.status = Status::wrong, .rule = "a command waits"};
  const auto filled = keys_of_features({image, "clEnqueueFillImage"}, crash);
  EXPECT_TRUE(share_a_key(filled, keys_of_features({image, "clEnqueueCopyImage"}, crash)));
  EXPECT_FALSE(share_a_key(filled, keys_of_features({image, "clEnqueueCopyImage"}, early)));
  EXPECT_FALSE(share_a_key(filled, keys_of_features({"clEnqueueFillImage"}, crash)));
  const auto copied = keys_of_features({"clEnqueueCopyBuffer"}, early);
  const Features flushed{"clEnqueueCopyBuffer", "clFlush"};
  EXPECT_TRUE(share_a_key(copied, keys_of_features(flushed, early)));
  EXPECT_FALSE(share_a_key(
      copied, keys_of_features(
                  flushed, {.status = Status::wrong, .rule = "a read gives what was written"})));
}

TEST(BugKeys, SymptomsJoinByAnErrorOrByTheSameCalls) {
  const auto keys = [](std::uint64_t seed, const Failure& failure) {
    return fuzz::keys_of_symptom(generate(seed, rich_device(), {}).calls, failure, "fuzz/calls/1",
                                 {});
  };
  const Failure wrong{.status = Status::wrong, .rule = "a command waits"};
  EXPECT_TRUE(share_a_key(keys(1, wrong), keys(1, wrong)));
  EXPECT_FALSE(share_a_key(keys(1, wrong), keys(2, wrong)));
  Failure refused{.status = Status::api_error};
  refused.activity.call = "clFlush";
  const auto flush = keys(1, refused);
  refused.cure = Cure{.construct = "a sub-buffer"};
  EXPECT_TRUE(share_a_key(flush, keys(2, refused)));
  refused.activity.call = "clFinish";
  EXPECT_FALSE(share_a_key(flush, keys(1, refused)));
}

TEST(SearchLog, StopsAfterTenErrorsInARow) {
  fuzz::CallLog log(1, 100);
  for (int error = 1; error < 20; ++error) {
    if (error == 10) log.count_sequence({});
    EXPECT_TRUE(log.next_seed());
    log.add({fuzz::UnblamedReason::error, 1, "the disk is full"});
  }
  EXPECT_FALSE(log.next_seed());
  EXPECT_EQ(log.summary({}).stopped, "the disk is full");
}

TEST(CallLog, CountsABugOnceAndAvoidsWhatItsManyFormsShare) {
  fuzz::CallLog log(7, 2);
  EXPECT_EQ(log.next_seed(), 7U);
  EXPECT_TRUE(log.next_seed());
  EXPECT_FALSE(log.next_seed());
  EXPECT_FALSE(log.count_hit({"fill"}, {"fill"}));
  EXPECT_TRUE(log.add({"stack"}, {}));
  EXPECT_FALSE(log.add({"fill", "stack"}, {}));
  for (int form = 0; form < 6; ++form) {
    EXPECT_EQ(std::ranges::count(*log.avoided(), Features{"fill"}), 0);
    EXPECT_TRUE(log.count_hit({"fill"}, {"fill", std::to_string(form)}));
  }
  EXPECT_EQ(log.avoided()->back(), Features{"fill"});
  EXPECT_EQ(log.summary({}).findings.at(0).hits, 8U);
}

}  // namespace
}  // namespace clbench::sequences
