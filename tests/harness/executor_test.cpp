#include <fmt/format.h>

#include "tests/harness/stored.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;

/// Settings with one kernel test, in which sixteen work-items share one group and one buffer.
std::string with_kernel(const Sandbox& box, const std::string& driver, const std::string& body) {
  box.write("own.cl",
            "/*!\n[config]\nkernel_name: k\nglobal_size: 16 0 0\nlocal_size: 16 0 0\n[test]\n"
            "arg_in: 1 buffer int[16] repeat 0\narg_out: 0 buffer int[16] repeat 1\n!*/\n"
            "kernel void k(global int* out, global int* in) { size_t i = get_global_id(0); " +
                body + " }\n");
  return driver + "[[kernels]]\nfiles = ['own.cl']\n";
}

TEST(Executor, AKernelThatDoesNothingIsWrong) {
  const Result result = quirky_result("skip-kernels", "", kernel_case);
  EXPECT_EQ(result.status, Status::wrong);
  EXPECT_EQ(result.failures.at(0).mismatch->kind, WrongKind::unwritten);
  EXPECT_FALSE(result.timing);
}

TEST(Executor, OneWrongByteIsFoundAndPlaced) {
  const Mismatch mismatch = *quirky_result("corrupt:21", "", kernel_case).failures.at(0).mismatch;
  EXPECT_EQ(mismatch.count, 1U);
  EXPECT_EQ(mismatch.first.at(0).index, 5U);
  EXPECT_THAT(mismatch.detail, HasSubstr("expected"));
}

TEST(Executor, AWriteOnEitherSideOfABufferIsWrong) {
  EXPECT_EQ(quirky_result("write-past", "", kernel_case).failures.at(0).mismatch->kind,
            WrongKind::guard_after);
  EXPECT_EQ(quirky_result("write-before", "", kernel_case).failures.at(0).mismatch->kind,
            WrongKind::guard_before);
}

TEST(Executor, ARefusedCallIsNamedWithItsCode) {
  const Result result = quirky_result("error:clEnqueueFillBuffer:-5");
  EXPECT_EQ(result.status, Status::api_error);
  EXPECT_EQ(result.detail, "clEnqueueFillBuffer returned CL_OUT_OF_RESOURCES");
}

TEST(Executor, ALowerKernelLimitMakesANewPlan) {
  const auto results = results_of(
      Sandbox(),
      quirk_driver("kernel-limit:8") + quirk_driver("groups-of-one", "one") + pocl_driver(),
      fmt::format("--rounds 2 --case {}", kernel_case));
  ASSERT_EQ(results.size(), 3U);
  for (const Result& result : results) EXPECT_EQ(result.status, Status::pass) << result.detail;
  EXPECT_NE(results[0].fingerprint, results[2].fingerprint);
}

TEST(Executor, WhatTheDeviceLacksIsASkipThatNamesIt) {
  const Result result = quirky_result("no-fp64", "", "fill/plain/f64/n:1000003");
  EXPECT_EQ(result.status, Status::skip);
  EXPECT_THAT(result.detail, HasSubstr("fp64"));
}

TEST(Executor, ACaseTooLargeForTheHostIsASkip) {
  const Result result = quirky_result("", "--memory-limit 600", "fill/api/f32/n:67108864");
  EXPECT_EQ(result.status, Status::skip);
  EXPECT_THAT(result.detail, HasSubstr("host's memory"));
}

TEST(Executor, OclgrindCatchesAReadPastTheEndAndARace) {
  const auto verdict = [](const std::string& body) {
    const Sandbox box;
    return results_of(box, with_kernel(box, oclgrind_driver(), body), "--case kernel/own").at(0);
  };
  EXPECT_EQ(verdict("out[i] = 1 + in[i];").status, Status::pass);
  const Result past = verdict("out[i] = in[i + 1] != 12345;");
  EXPECT_EQ(past.status, Status::error);
  EXPECT_THAT(past.detail, HasSubstr("Invalid read"));
  EXPECT_THAT(verdict("out[i] = 1; in[0] = i;").detail, HasSubstr("data race"));
}

TEST(Executor, ABuildErrorKeepsItsLog) {
  const Sandbox box;
  const Result result = results_of(box, with_kernel(box, pocl_driver(), "out[i] = unheard_of;"),
                                   "--retries 0 --case kernel/own")
                            .at(0);
  EXPECT_EQ(result.status, Status::build_error);
  EXPECT_THAT(result.failures.at(0).build_log, HasSubstr("unheard_of"));
}

}  // namespace
}  // namespace clbench::testing
