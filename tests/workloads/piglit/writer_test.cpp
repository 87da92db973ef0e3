// These tests run what clbench writes under piglit's own tester, on Oclgrind.

#include "workloads/piglit/writer.hpp"

#include <CL/cl.h>
#include <fmt/format.h>

#include <array>
#include <string>

#include "tests/support/sandbox.hpp"
#include "tests/workloads/piglit/files.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

void expect_valid_pass_under_piglit(const std::string& text) {
  const Sandbox box;
  box.write("t.cl", text);
  const std::string said =
      box.shell(fmt::format(
                    "OCL_ICD_VENDORS=/usr/lib/oclgrind/liboclgrind-rt-icd.so "
                    "OCLGRIND_BUILD_OPTIONS=-cl-opt-disable {}/bin/cl-program-tester t.cl 2>&1",
                    piglit_folder.string()))
          .out;
  EXPECT_THAT(said, HasSubstr(R"({"result": "pass" })")) << text;
  EXPECT_THAT(said, Not(HasSubstr("Invalid"))) << text;
}

std::optional<std::string> written(const Plan& plan) {
  return workloads::piglit::program_test_text(plan, "a name", {"a remark"});
}

/// A launch of `k` whose buffer holds `before`, and should then hold `after`.
Plan plan_of(const std::string& source, std::vector<Argument> arguments,
             const std::vector<std::uint32_t>& before, const std::vector<std::uint32_t>& after) {
  Plan plan{.programs = {{source}},
            .buffers = {{.bytes = 4 * before.size(),
                         .contents = Literal{bytes_of_each(before)},
                         .output = true}},
            .steps = {Launch{.kernel = "k", .arguments = std::move(arguments), .global = {2}}}};
  plan.oracle.assertions = {
      {"k", {{BufferId{0}, Scalar::u32, "", ExpectedNumbers{bytes_of_each(after)}}}}};
  return plan;
}

TEST(WrittenForPiglit, LocalArgumentsHaveAllTheirMemory) {
  Plan plan =
      plan_of(R"(typedef struct { uint a, b, c; } Trio;
    __kernel void k(__local uint4 *restrict wide, global uint* out, local uint* few,
                    local Trio* const trios, local void* raw)
        __attribute__((reqd_work_group_size(1, 1, 1))) {  /* sic!*/
      wide += 63; wide->w = 1; few[4] = 2; trios[19].c = 3; ((local uint*)raw)[32] = 4;
      out[get_global_id(0)] = wide->w + few[4] + trios[19].c + ((local uint*)raw)[32];
    })",
              {LocalMemory{1024}, BufferId{0}, LocalMemory{20}, LocalMemory{240}, LocalMemory{132}},
              {0, 0}, {10, 10});
  std::get<Launch>(plan.steps[0]).local = {1};
  const std::string text = written(plan).value();
  expect_valid_pass_under_piglit(text);
  const auto arguments = std::get<Launch>(plan_from(text).steps.at(0)).arguments;
  ASSERT_EQ(arguments.size(), 2U);
  EXPECT_EQ(std::get<LocalMemory>(arguments[1]).bytes, 32U);
}

TEST(WrittenForPiglit, AKernelThatCannotTakeLocalArraysIsRefused) {
  for (const char* source :
       {"#define HEAD kernel void k(global uint* out, local uint* t)\nHEAD {}",
        "kernel void k(global uint* out, local uint* t) {} kernel void j() { k(0, 0); }",
        "kernel void k(PARAMETERS) {}"}) {
    EXPECT_FALSE(written(plan_of(source, {BufferId{0}, LocalMemory{256}}, {0}, {0}))) << source;
  }
}

TEST(WrittenForPiglit, TheDriverStillChoosesTheWorkGroup) {
  const std::string text =
      written(plan_of("kernel void k(global uint* o) { o[get_global_id(0)] = 1; }", {BufferId{0}},
                      {0, 0}, {1, 1}))
          .value();
  EXPECT_THAT(text, HasSubstr("local_size: NULL\n"));
  expect_valid_pass_under_piglit(text);
  EXPECT_THAT(std::get<Launch>(plan_from(text).steps.at(0)).local, ::testing::IsEmpty());
}

TEST(WrittenForPiglit, AnImageIsAnOutputOnlyIfEveryPixelIsWritten) {
  const auto image_plan = [](std::uint32_t first) {
    Plan plan = plan_of(
        "kernel void k(write_only image2d_t image) {\n"
        "  write_imageui(image, (int2)(get_global_id(0), 0), (uint4)(7)); }",
        {BufferId{0}}, {first, 0}, {7, 7});
    plan.buffers[0].image = ImageShape{CL_R, CL_UNSIGNED_INT32, 2, 1};
    return plan;
  };
  expect_valid_pass_under_piglit(written(image_plan(0)).value());
  EXPECT_FALSE(written(image_plan(7)));
}

TEST(WrittenForPiglit, GeneratedKernelsWithLocalArgumentsAreValid) {
  const Sandbox box;
  for (const char* seed : {"73", "91"}) {
    const std::string text = box.bench({"fuzz", "--print", "--seed", seed}).out;
    EXPECT_THAT(text, HasSubstr("_memory["));
    expect_valid_pass_under_piglit(text);
  }
}

}  // namespace
}  // namespace clbench::testing
