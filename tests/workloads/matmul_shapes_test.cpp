// The tuned matmul, as it is planned for devices that the tests do not have, run on Oclgrind.

#include <gmock/gmock.h>

#include <cstdint>
#include <string>
#include <variant>

#include "harness/run/drivers/listing.hpp"
#include "harness/run/jobs/runner.hpp"
#include "tests/workloads/recipes.hpp"

namespace clbench::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

Plan tuned_matmul(const DeviceFacts& device, std::int64_t m, std::int64_t n, std::int64_t k) {
  return std::get<Plan>(
      recipe_for({.family = "matmul", .parameters = {{"m", m}, {"n", n}, {"k", k}}}, device));
}

DeviceFacts nvidia_gpu(unsigned compute_units) {
  return {.type = "gpu",
          .extensions = {"cl_nv_device_attribute_query"},
          .compute_units = compute_units,
          .local_memory = 49152};
}

const Launch& launch_in(const Plan& plan) { return std::get<Launch>(plan.steps.at(0)); }

class MatmulShapes : public ::testing::Test {
 protected:
  /// `options` shows that the plan has the shape that the test means to check.
  void expect_clean(const Plan& plan, const std::string& options) {
    EXPECT_THAT(plan.programs.at(0).options, HasSubstr(options));
    const jobs::Outcome outcome = runner_.run(plan);
    EXPECT_EQ(outcome.status(), Status::pass)
        << options << ": " << outcome.failure.value_or(Failure{}).detail;
  }

 private:
  supervisor::Supervisor supervisor_;
  jobs::RunContext context_{supervisor_};
  jobs::Runner runner_{
      context_,
      drivers::listed_drivers(
          supervisor_,
          {{.build = {.name = "oclgrind", .library = "/usr/lib/oclgrind/liboclgrind-rt-icd.so"}}},
          {})
          .at(0),
      0};
};

TEST_F(MatmulShapes, EveryTilingOfAGpuIsCleanAtItsEdges) {
  expect_clean(tuned_matmul(nvidia_gpu(1), 100, 228, 20),
               "-DCOLUMNS=16 -DROWS=8 -DDEPTH=8 -DTEAMS=1 -DALIGNED=1");
  expect_clean(tuned_matmul(nvidia_gpu(1), 61, 124, 36),
               "-DCOLUMNS=16 -DROWS=8 -DDEPTH=16 -DTEAMS=4 -DALIGNED=1");
  expect_clean(tuned_matmul({.type = "gpu"}, 101, 103, 19),
               "-DCOLUMNS=8 -DROWS=8 -DDEPTH=8 -DTEAMS=1 -DALIGNED=0");
  expect_clean(tuned_matmul({.type = "gpu"}, 61, 60, 8),
               "-DCOLUMNS=8 -DROWS=8 -DDEPTH=8 -DTEAMS=2 -DALIGNED=1");
  expect_clean(tuned_matmul({.type = "gpu"}, 5, 4, 64), "-DDEPTH=32 -DTEAMS=4 -DALIGNED=1");
}

TEST_F(MatmulShapes, EveryVectorWidthOfACpuIsCleanWhenBIsCopiedInParts) {
  for (const unsigned lanes : {4U, 8U, 16U}) {
    const DeviceFacts cpu{.compute_units = 4, .native_float_width = lanes, .local_memory = 5000};
    const Plan plan = tuned_matmul(cpu, 20, 85, 41);
    EXPECT_THAT(launch_in(plan).global, ElementsAre(2, 2));
    expect_clean(plan, "-DLANES=" + std::to_string(lanes));
  }
}

TEST(MatmulTiling, KeepsTheUnitsOfALargeGpuBusy) {
  const auto groups = [](std::int64_t n) {
    const Plan plan = tuned_matmul(nvidia_gpu(132), n, n, n);
    return launch_in(plan).global[0] / launch_in(plan).local[0] * launch_in(plan).global[1];
  };
  EXPECT_EQ(groups(500), 256U);
  EXPECT_EQ(groups(1000), 128U);
  EXPECT_EQ(groups(4096), 512U);
}

TEST(MatmulTiling, DividesTheRowsOnlyWhenACpuHasMoreCoresThanStrips) {
  const auto strips = [](unsigned cores) {
    const DeviceFacts cpu{.compute_units = cores, .native_float_width = 8};
    return launch_in(tuned_matmul(cpu, 1000, 1000, 1000)).global;
  };
  EXPECT_THAT(strips(2), ElementsAre(16, 1));
  EXPECT_THAT(strips(64), ElementsAre(16, 4));
}

}  // namespace
}  // namespace clbench::testing
