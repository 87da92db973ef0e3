// repro.c for plans made by hand, built with cc and run on Oclgrind, which compiles at once.

#include "harness/investigate/repro/c_program.hpp"

#include <CL/cl.h>
#include <gmock/gmock.h>

#include "harness/investigate/repro/plan_script.hpp"
#include "tests/support/sandbox.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;

Finished run_c_program(const Plan& plan, const std::optional<Mismatch>& mismatch = {}) {
  const Sandbox sandbox;
  const Target target{.driver = {.platform = "\"*/\n"}, .device = {.name = "\\\xff"}};
  repro::CScript script = repro::script_of(plan, {.mismatch = mismatch});
  sandbox.write("repro.c", repro::c_program("0123", script, target, 100));
  return sandbox.shell(
      "cc -std=c99 -Wall -Wextra -Werror repro.c -lOpenCL && "
      "OCL_ICD_VENDORS=/usr/lib/oclgrind/liboclgrind-rt-icd.so ./a.out");
}

/// Expects each element of the first buffer to be that of `bytes`.
Mismatch expecting(Scalar type, const Bytes& bytes, double tolerance = 0) {
  Mismatch mismatch{.type = std::string(c_name_of(type))};
  for (std::size_t at = 0; at < bytes.size(); at += size_of(type)) {
    const Bytes element(&bytes[at], &bytes[at] + size_of(type));
    mismatch.first.push_back({at / size_of(type), element, element, tolerance});
  }
  return mismatch;
}

Plan one_item(const std::string& source, std::size_t out_bytes) {
  return {.programs = {{source}},
          .buffers = {{"out", out_bytes}},
          .steps = {Launch{.kernel = "k", .arguments = {BufferId{}}, .global = {1}}}};
}

TEST(CProgram, DrawsTheSameRandomValues) {
  for (const Scalar type : {Scalar::i16, Scalar::u64, Scalar::f16, Scalar::f32, Scalar::f64}) {
    const double low = type == Scalar::u64 ? 1e19 : -30.1;
    const Plan plan{.buffers = {{"x", 256, Random{type, ~std::uint64_t{6}, low, low * 1.1 + 70}}}};
    const Finished run = run_c_program(plan, expecting(type, initial_bytes(plan.buffers[0])));
    EXPECT_EQ(run.status, 0) << run.out << run.err;
  }
}

TEST(CProgram, FailsOnlyBeyondTheTolerance) {
  const Plan plan = one_item("kernel void k(global float* out) { *out = 1.5f; }", 4);
  EXPECT_EQ(run_c_program(plan, expecting(Scalar::f32, bytes_of(1.0F), 0.5)).status, 0);
  const Finished run = run_c_program(plan, expecting(Scalar::f32, bytes_of(1.0F), 0.25));
  EXPECT_EQ(repro::status_of_repro_exit(run.status), Status::wrong);
  EXPECT_THAT(run.out, HasSubstr("out[0]: got 1.5, expected 1 within 0.25\nFAIL: wrong result"));
}

TEST(CProgram, SeesTheLastBitOfALongAndAnUnwrittenNan) {
  const Plan plan = one_item("kernel void k(global long* out) { *out = LONG_MAX; }", 8);
  EXPECT_EQ(run_c_program(plan, expecting(Scalar::i64, bytes_of(INT64_MAX - 1))).status, 1);
  EXPECT_EQ(run_c_program({.buffers = {{"out", 4}}}, expecting(Scalar::f32, bytes_of(NAN))).status,
            1);
}

TEST(CProgram, SeesAWriteIntoAGuardZone) {
  const Finished run = run_c_program(one_item("kernel void k(global int* out) { out[1] = 0; }", 4));
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, HasSubstr("out: a write past its end"));
}

TEST(CProgram, TellsBuildErrorsFromProgramsThatMustFail) {
  EXPECT_EQ(repro::status_of_repro_exit(run_c_program({.programs = {{"nonsense"}}}).status),
            Status::build_error);
  EXPECT_EQ(run_c_program({.programs = {{"nonsense", "", true}}}).status, 0);
  EXPECT_EQ(run_c_program({.programs = {{"kernel void k() {}", "", true}}}).status, 1);
}

TEST(CProgram, PassesEveryKindOfArgumentAndKeepsOddSource) {
  Plan plan{
      .programs = {{"// \"quotes\", \\, %s, ?\?/, */ and \xc3\xa9\t1\n"
                    "kernel void k(global int* out, read_only image2d_t image, sampler_t sampler,\n"
                    "              local int* shared, global int* null, int value) {\n"
                    "  *shared = read_imagei(image, sampler, (int2)(5, 0)).x;\n"
                    "  *out += *shared + !null + value + get_global_id(1) + BONUS;\n"
                    "}",
                    "-DBONUS=20000"}}};
  const BufferId out = plan.add({"out", 4});
  const BufferId image = plan.add({.name = "image",
                                   .bytes = 8,
                                   .contents = Literal{{7, 0, 0, 0, 50}},
                                   .image = ImageShape{CL_RGBA, CL_SIGNED_INT8, 2, 1}});
  plan.steps = {FillBuffer{out, bytes_of(100'000)},
                Launch{0,
                       "k",
                       {out, image, Sampler{false, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST},
                        LocalMemory{4}, NullBuffer{}, Value{bytes_of(300)}},
                       {1, 1},
                       {1, 1},
                       {0, 4000}}};
  const Finished run = run_c_program(plan, expecting(Scalar::i32, bytes_of(124'351)));
  EXPECT_EQ(run.status, 0) << run.out << run.err;
}

TEST(CProgram, CannotCallALibrary) {
  EXPECT_TRUE(repro::stands_alone(one_item("", 4)));
  EXPECT_FALSE(repro::stands_alone({.steps = {LibraryCall{"clblast_gemm"}}}));
}

}  // namespace
}  // namespace clbench::testing
