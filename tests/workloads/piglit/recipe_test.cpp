#include <bit>
#include <cfloat>
#include <cmath>

#include "tests/workloads/piglit/files.hpp"

namespace clbench::testing {
namespace {

Plan expecting(const std::string& values, const DeviceFacts& device = {}) {
  return plan_from(one_test("arg_out: 0 buffer " + values), device);
}

TEST(PiglitCheck, NamesTheTestAndTheValue) {
  const Plan plan = plan_from(one_test("name: sum\narg_out: 0 buffer int[2] 1 2"));
  EXPECT_EQ(complaint<int>(plan, {1, 2}), "");
  EXPECT_THAT(complaint<int>(plan, {1, 3}),
              ::testing::MatchesRegex("test 'sum' .line 5.*index 1: got 3, expected 2"));
}

TEST(PiglitCheck, ToleranceIsAbsoluteOrInUlps) {
  EXPECT_EQ(complaint<int>(expecting("int[1] 10 tolerance 2"), {8}), "");
  EXPECT_NE(complaint<int>(expecting("int[1] 10 tolerance 2"), {7}), "");
  EXPECT_EQ(complaint<float>(expecting("float[1] 4 tolerance 0.5"), {4.5F}), "");
  EXPECT_NE(complaint<float>(expecting("float[1] 4 tolerance 0.5"), {4.6F}), "");
  const Plan ulps = expecting("float[1] 1.5 tolerance 2 ulp");
  EXPECT_EQ(complaint<float>(ulps, {1.5F + 2 * FLT_EPSILON}), "");
  EXPECT_NE(complaint<float>(ulps, {1.5F + 3 * FLT_EPSILON}), "");
  const Plan doubles = expecting("double[1] 6 tolerance 1 ulp");
  EXPECT_EQ(complaint<double>(doubles, {6 + 4 * DBL_EPSILON}), "");
  EXPECT_NE(complaint<double>(doubles, {6 + 8 * DBL_EPSILON}), "");
}

TEST(PiglitCheck, NanAndInfinityMatchOnlyTheirKind) {
  const Plan plan = expecting("float[2] nan inf tolerance 1e30");
  EXPECT_EQ(complaint<float>(plan, {std::bit_cast<float>(~0U), INFINITY}), "");
  EXPECT_NE(complaint<float>(plan, {0, INFINITY}), "");
  EXPECT_NE(complaint<float>(plan, {NAN, FLT_MAX}), "");
}

TEST(PiglitCheck, ADenormalMayBeZeroOnlyOnADeviceThatFlushes) {
  EXPECT_NE(complaint<float>(expecting("float[1] 1e-40"), {0}), "");
  EXPECT_EQ(complaint<float>(expecting("float[1] 1e-40", {.denormal_floats = false}), {0}), "");
}

TEST(PiglitCheck, IgnoresThePaddingOfThreeLanes) {
  EXPECT_EQ(complaint<int>(expecting("int3[1] 1 2 3"), {1, 2, 3, 99}), "");
  EXPECT_NE(complaint<int>(expecting("int3[1] 1 2 3"), {1, 2, 99, 0}), "");
}

TEST(PiglitCheck, AnOutputNeverStartsOutRight) {
  for (const char* values : {"int[1] -1", "uchar[1] 255", "int[1] 0 tolerance 1", "float[1] nan"}) {
    const Plan plan = expecting(values);
    EXPECT_NE(complaint(plan, initial_bytes(plan.buffers.at(0))), "") << values;
  }
}

TEST(PiglitCheck, AnExpectedFailureMustHappen) {
  const Plan plan = plan_from(one_test("expect_test_fail: true\narg_out: 0 buffer int[1] 1"));
  EXPECT_EQ(complaint<int>(plan, {2}), "");
  EXPECT_THAT(complaint<int>(plan, {1}), ::testing::HasSubstr("expect_test_fail"));
}

TEST(PiglitSkip, AFileNeverPassesWithATestLeftOut) {
  EXPECT_TRUE(std::holds_alternative<Skip>(
      recipe_from(one_test("[test]\nlocal_size: 512", "global_size: 512"))));
}

TEST(PiglitSkip, NamesWhatTheDeviceLacks) {
  const auto reason = [](const std::string& config, const std::string& test = "") {
    const Recipe recipe = recipe_from(one_test(test, config),
                                      {.name = "gfx90", .extensions = {"cl_a"}, .images = false});
    return std::holds_alternative<Skip>(recipe) ? std::get<Skip>(recipe).reason : "";
  };
  EXPECT_EQ(reason("clc_version_min: 12\nrequire_device_extensions: cl_a\ndevice_regex: x[0-9]+"),
            "");
  EXPECT_EQ(reason("clc_version_min: 20"), "needs OpenCL C 2.0");
  EXPECT_EQ(reason("require_device_extensions: cl_a cl_b"), "needs cl_b");
  EXPECT_EQ(reason("require_platform_extensions: cl_a"), "needs a platform with cl_a");
  EXPECT_EQ(reason("device_regex: ^RV"), "needs a device that matches ^RV");
  EXPECT_EQ(reason("platform_regex: Mesa"), "needs a platform that matches Mesa");
  EXPECT_EQ(reason("need_image_support: true"), "needs image support");
  EXPECT_EQ(reason("", "arg_in: 0 double 1"), "needs cl_khr_fp64");
  EXPECT_EQ(reason("global_size: 512\nlocal_size: 512"), "needs work-groups of 512 items");
  EXPECT_EQ(reason("", "arg_in: 0 buffer int[9000] NULL"),
            "needs 36000 bytes of local memory; CL_DEVICE_LOCAL_MEM_SIZE is 32768");
}

}  // namespace
}  // namespace clbench::testing
