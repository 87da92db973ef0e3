// The findings in traces that are written by hand, with no driver.

#include "plans/trace/opencl.hpp"

#include <gmock/gmock.h>

#include "harness/capture/recording/misuse.hpp"
#include "harness/judge/validate/portability.hpp"
#include "harness/judge/validate/validate.hpp"
#include "plans/trace/builder.hpp"
#include "plans/trace/stream.hpp"
#include "support/error.hpp"
#include "support/file.hpp"

namespace clbench::validate {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using trace::Arg;
using trace::Builder;
using trace::Object;
using enum trace::Function;

class Findings : public ::testing::Test {
 protected:
  std::vector<std::string> messages(const std::string& kind) const {
    Validation validation;
    add_findings(validation, calls.trace(), evidence);
    std::vector<std::string> found;
    for (const Finding& finding : validation.findings) {
      if (finding.kind == kind)
        found.push_back((finding.is_error ? "error: " : "warning: ") + finding.message);
    }
    return found;
  }

  void launch(Object on, Object kernel, int group = 1) {
    calls.add(clEnqueueNDRangeKernel, {{"command_queue", on},
                                       {"kernel", kernel},
                                       {"global_work_size", Arg::list({512})},
                                       {"local_work_size", Arg::list({group})}});
  }

  void build(std::string_view source, std::string_view options) {
    const Object program =
        calls.add(clCreateProgramWithSource,
                  {{"context", context}, {"strings", Arg::list({Arg::text(source)})}});
    calls.add(clBuildProgram, {{"program", program}, {"options", Arg::text(options)}});
  }

  Builder calls;
  const Object context = calls.context();
  const Object queue = calls.queue(context);
  Evidence evidence;
};

TEST_F(Findings, OfAKernelThatNothingIsKnownOfAreWarnings) {
  const Object kernel = calls.kernel(context, "kernel void k(global int* a) {}", "k");
  calls.add(clSetKernelArg,
            {{"kernel", kernel}, {"arg_size", 8}, {"arg_value", calls.buffer(context, 64)}});
  launch(queue, kernel);
  launch(calls.queue(context), kernel);
  EXPECT_THAT(messages("hazard"), ElementsAre(HasSubstr("warning: the kernel k may write")));
}

TEST_F(Findings, CountLeaksUnlessTheProgramCrashed) {
  for (int i = 0; i < 3; ++i) calls.buffer(context, 64);
  EXPECT_THAT(messages("leak"),
              ::testing::Contains(HasSubstr("3 objects that clCreateBuffer makes")));
  evidence.failure = Failure{.status = Status::crash};
  EXPECT_THAT(messages("leak"), IsEmpty());
}

TEST_F(Findings, DoNotBlameTheProgramForAValidCallThatFails) {
  calls.buffer(context, 64);
  calls.last().status = CL_INVALID_VALUE;
  calls.query(clGetDeviceInfo, Builder::device, CL_DEVICE_IL_VERSION);
  calls.last().status = CL_INVALID_VALUE;
  EXPECT_THAT(messages("invalid_call"), IsEmpty());
  EXPECT_THAT(messages("failed_call"), ElementsAre(HasSubstr("the driver may be at fault")));
}

TEST_F(Findings, WarnOfTheLeastDeviceUnlessTheProgramAsks) {
  const Object kernel = calls.kernel(context, "kernel void k() {}", "k");
  launch(queue, kernel, 64);
  launch(queue, kernel, 512);
  EXPECT_THAT(messages("portability"), ElementsAre(HasSubstr("64 items, above the 1 of")));
  calls.query(clGetDeviceInfo, Builder::device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  EXPECT_THAT(messages("portability"), IsEmpty());
  evidence.other_devices = {device_info_of({}, "small")};
  EXPECT_THAT(messages("portability"),
              ElementsAre(HasSubstr("on small: local size 0 is 512, above the 256")));
}

TEST_F(Findings, WarnOfDoublesQuotedPathsAndNewerCalls) {
  build("// double\n#ifdef cl_khr_fp64\ndouble x;\n#endif\nfloat doubled;", "-I include");
  EXPECT_THAT(messages("portability"), IsEmpty());
  build("kernel void k(global double4* a) {}", "-I \"my files\"");
  calls.add(clCreateCommandQueueWithProperties,
            {{"context", context}, {"device", Builder::device}});
  EXPECT_THAT(messages("portability"),
              ElementsAre(HasSubstr("doubles"), HasSubstr("path in quotes"),
                          HasSubstr("needs OpenCL 2.0")));
}

TEST_F(Findings, SpoilTheRecordedLaunchesThatFollowThem) {
  using recording::LaunchEnd;
  const TemporaryFolder folder;
  const auto misuse = [&] {
    recording::write_recording(folder.path() / "a.clrec", {}, {}, {stream_of(calls.trace())});
    return first_misuse(recording::RecordingFile(folder.path() / "a.clrec"));
  };
  const auto keeps_output = [&](std::uint64_t number, LaunchEnd end) {
    return !trusted_part({.number = number, .kernel = "k", .after = {Snapshot()}, .end = end},
                         misuse())
                .after.empty();
  };
  launch(queue, calls.kernel(context, "kernel void k() {}", "k"));
  EXPECT_TRUE(keeps_output(2, LaunchEnd::unfinished));

  const Object buffer = calls.buffer(context, 64);
  for (int i = 0; i < 2; ++i) calls.add(clReleaseMemObject, {{"memobj", buffer}});
  EXPECT_TRUE(keeps_output(1, LaunchEnd::finished));
  EXPECT_TRUE(keeps_output(1, LaunchEnd::failed));
  EXPECT_FALSE(keeps_output(2, LaunchEnd::finished));
  EXPECT_THROW(keeps_output(2, LaunchEnd::failed), InputError);
  EXPECT_THROW(keeps_output(2, LaunchEnd::unfinished), InputError);
}

}  // namespace
}  // namespace clbench::validate
