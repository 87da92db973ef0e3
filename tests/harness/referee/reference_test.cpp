// The reference on real simulations. Oclgrind also stands in for the driver, by running the kernel
// with ODD defined as 1, which is far quicker than a real driver's compiler.

#include "harness/judge/reference/reference.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <mutex>

#include "harness/judge/reference/referee.hpp"
#include "harness/run/jobs/worker_pool.hpp"
#include "plans/assertions.hpp"
#include "support/error.hpp"

namespace clbench::referee {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::StartsWith;

/// Its first driver gives what Oclgrind does with ODD defined as 1, and its second with ODD as 0.
class OddDrivers final : public DevicePool {
 public:
  std::vector<PoolDevice> devices{{"odd", {.platform = "odd", .driver = "odd"}}};
  Seconds time{10};

  const std::vector<PoolDevice>& all() override { return devices; }
  Seconds simulation_time() const override { return time; }
  Simulation simulate(Plan plan, const SimulationRequest& request) override {
    const std::lock_guard lock(mutex_);
    plan.programs[0].options += " -DODD=0";
    return pool_.simulate(std::move(plan), request);
  }
  Observation run(const PoolDevice& device, Plan plan) override {
    const std::lock_guard lock(mutex_);
    plan.programs[0].options += fmt::format(" -DODD={}", 1 - device.index);
    const Simulation simulation = pool_.simulate(std::move(plan), {});
    return {simulation.failure, simulation.buffers};
  }

 private:
  std::mutex mutex_;
  supervisor::Supervisor supervisor_;
  jobs::RunContext context_{supervisor_};
  jobs::WorkerPool pool_{context_, {}, {}, {}, Seconds(60)};
};

struct Kernel {
  std::string type;  ///< that `out` points at
  std::string body;
  std::string options;
  std::size_t items = 64;
  std::vector<std::size_t> local{16};
};

Plan plan_of(const Kernel& kernel) {
  std::vector<float> reals(4 * kernel.items);
  for (std::size_t i = 0; i < reals.size(); ++i)
    reals[i] = static_cast<float>(i * 7919 % 1009) / 37 + 0.1F;
  const Snapshot given = snapshot_of(bytes_of_each(reals));
  return {
      .programs = {{fmt::format("typedef struct {{ char c; int n; }} Padded; kernel void k(global "
                                "{}* out, global float* in, read_only image2d_t image) {{\n"
                                "  int i = get_global_id(0);\n  {}\n}}",
                                kernel.type, kernel.body),
                    kernel.options}},
      .buffers = {{.name = "out",
                   .bytes = given.bytes,
                   .contents = snapshot_of(Bytes(given.bytes))},
                  {.name = "in", .bytes = given.bytes, .contents = given},
                  {.name = "image",
                   .bytes = 64,
                   .contents = Literal{{10, 200, 90, 30, 250, 0, 120}},
                   .image = ImageShape{0x10b5, 0x10d2, 4, 4}}},
      .steps = {Launch{.kernel = "k",
                       .arguments = {BufferId{0}, BufferId{1}, BufferId{2}},
                       .global = {kernel.items},
                       .local = kernel.local}}};
}

class Refereeing : public ::testing::Test {
 protected:
  /// Returns the odd driver's status and detail, as its row would have them.
  std::string row(const Kernel& kernel) {
    try {
      const Plan plan = std::get<Plan>(
          refereed(pool, plan_of(kernel), std::nullopt, false).planner(pool.devices[0].facts));
      const Oracle& oracle = plan.oracle;
      const Observation run = pool.run(pool.devices[0], plan);
      if (run.failure) return "failure: " + run.failure->detail + run.failure->build_log;
      if (const auto failure = wrong_result(oracle.assertions, run.buffers))
        return "wrong: " + failure->detail;
      const Status status = oracle.status_if_met;
      return (status == Status::pass      ? "pass: "
              : status == Status::differs ? "differs: "
                                          : "unchecked: ") +
             oracle.finding;
    } catch (const InputError& error) {
      return std::string("error: ") + error.what();
    }
  }

  void expect_all(const char* pattern, std::initializer_list<Kernel> kernels) {
    for (const Kernel& kernel : kernels)
      EXPECT_THAT(row(kernel), ContainsRegex(pattern)) << kernel.body;
  }

  OddDrivers pool;
};

constexpr const char* relaxed = "-cl-fast-relaxed-math";
constexpr const char* linear =
    "const sampler_t s = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR; float x = 0.5f + i * "
    "0.043f; ";

TEST_F(Refereeing, AllowsWhatTheSpecificationAllowsOfEachOperation) {
  expect_all(
      "^pass",
      {
          {"float",
           "out[i] = (1 + ODD * 2e-7f) * sin(in[i]) * sin(in[i]) + cos(in[i]) * cos(in[i]) - 1;"},
          {"int",
           "out[i] = ODD ? (8 * i * 41.0f * nextafter(1 / 41.0f, 0)) * (i % 3 == 0) : (8 * i * "
           "41.0f / 41.0f) * (i % 3 == 0);"},
          {"float",
           "float4 r = native_powr(vload4(i, in), (float4)0.3f); out[i] = 200 * (r.y * (1 + ODD * "
           "4e-4f) - r.z);"},
          {"float",
           "float p = in[i] * in[i + 1]; out[i] = ODD ? fma(in[i], in[i + 1], -7.0f) : p - 7;"},
          {"float",
           "float x = in[i] * 1e-21f; out[i] = ODD && in[i] < 20 ? 0 : sqrt(x * x) * 1e21f * "
           "(in[i] < 20) + (in[i] >= 20);",
           "-cl-denorms-are-zero",
           2,
           {1}},
          {"float",
           "float sum = 0; for (int j = 0; j < 200; ++j) sum += in[ODD ? 199 - j : j]; out[i] = "
           "sum;",
           relaxed},
          {"float", "out[i] = ODD && i == 3 ? 5 : native_log(i == 3 ? -1 : in[i]);"},
          {"float", std::string(linear) +
                        "out[i] = read_imagef(image, s, (float2)(x + 0.05f + ODD / "
                        "512.0f, 1.5f)).x - read_imagef(image, s, (float2)(x, 1.5f)).x;"},
      });
}

TEST_F(Refereeing, AllowsEveryTermOfASumToTipTheSameWay) {
  const std::string sum =
      "for (int j = 0; j < 300; ++j) out[i] += ODD ? j + i : (int)((j + i) / 255.0f * 255 - 1e-7f "
      "* (j + i));";
  EXPECT_THAT(row({"int", sum, "", 4, {4}}), StartsWith("pass"));
}

TEST_F(Refereeing, GivesExactOperationsNoToleranceAndOthersLittle) {
  expect_all("^wrong",
             {
                 {"float", "out[i] = as_float(as_int(in[i] + in[i + 1]) + (ODD && i == 9));"},
                 {"float", "out[i] = as_float(as_int(in[i] * in[i + 1]) + (ODD && i == 9));"},
                 {"int", "out[i] = 100 * (int)floor(in[i]) - ODD;"},
                 {"float", "out[i] = (1 + ODD * (i == 7) * 1e-4f) * sqrt(in[i]) + 0.3f;"},
                 {"float", "out[i] = (1 + ODD * 0.01f) * native_exp(in[i]);"},
                 {"float", "float x = in[i] * 1e-21f; out[i] = ODD ? 0 : sqrt(x * x);"},
                 {"float",
                  "out[i] = read_imagef(image, CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST, (int2)(i % "
                  "4, ODD)).y;"},
             });
}

TEST_F(Refereeing, PassesNoValuesWhoseToleranceExceedsThem) {
  expect_all(
      "^unchecked: .* rounding may change them by more than their size",
      {{"float", "float f; out[i] = ODD ? 0 : fract(native_sin(in[i] / 10) * 43758.5f, &f);"},
       {"float", "out[i] = ODD ? 0 : in[i] + 1e8f - 1e8f;", relaxed}});
}

TEST_F(Refereeing, CountsNoPaddingAmongTheValues) {
  Plan plan = plan_of({"Wide",
                       "Wide w; w.v = in[i]; w.c = 1; out[i] = w; if (ODD) ((global char*)out)[32 "
                       "* i + 20] = 9;"});
  plan.programs[0].source.insert(0, "typedef struct { float4 v; char c; } Wide;");
  std::get<Launch>(plan.steps[0]).global = {32};
  Reference reference(pool, plan, sampling_options(pool));
  EXPECT_EQ(reference.assess(pool.run(pool.devices[0], plan).buffers).kind,
            Assessment::Kind::allowed);
  EXPECT_EQ(reference.why_unchecked(), "");
}

TEST_F(Refereeing, LeavesOpenBitsOpenAndChecksTheRest) {
  expect_all(
      "^pass",
      {
          {"float", "((global float3*)out)[i] = vload3(i, in); if (ODD) out[4 * i + 3] = NAN;"},
          {"float4", "float3 v = vload3(i, in); out[i] = as_float4(v); if (ODD) out[i].w = 7;"},
          {"float4",
           "float4 w = as_float4(vload3(i, in) * 2); out[i] = w * 2; if (ODD) out[i].w = 7;"},
          {"uint",
           "out[i] = as_uint(i < 9 ? log(-1 - in[i]) : in[i]) ^ (i < 9 ? ODD * 0x80000123 : 0);"},
          {"int",
           "int q; remquo(in[i] * (i < 9 ? 1e5f : 1), 0.37f, &q); out[i] = q + (i < 9) * ODD * "
           "1280;"},
          {"Padded", "out[i].c = 1; out[i].n = 2; if (ODD) ((global char*)out)[8 * i + 2] = 9;"},
          {"int",
           "Padded p; p.c = 1; p.n = 2; ((global Padded*)out)[2 * i] = p; out[4 * i + 2] = 3; if "
           "(ODD) ((global char*)out)[16 * i + 2] = 9;"},
      });
  expect_all(
      "^wrong",
      {{"float", "((global float3*)out)[i] = vload3(i, in) + (float3)(0, 0, ODD);"},
       {"float4", "float3 v = vload3(i, in); out[i] = as_float4(v); out[i].z += ODD;"},
       {"float4", "out[i].xyz = vload3(i, in); if (ODD) out[i].w = 7;"},
       {"Padded", "out[i].c = 1; out[i].n = 2; if (ODD) ((global char*)out)[8 * i + 5] = 9;"}});
}

TEST_F(Refereeing, ChecksAtomicsAndOpenGroupsWhereTheirOrderAndSizeDoNotMatter) {
  expect_all(
      "^wrong",
      {{"int", "\n#define ADD(p, v) atomic_add(p, v)\n int old = ADD(out + i % 8, 3 + ODD);"},
       {"int", "if (i < 60 - ODD) out[1 + atomic_inc(out)] = i;"},
       {"int", "out[get_group_id(0) * get_local_size(0) + get_local_id(0)] = ODD;", "", 64, {}},
       {"float",
        "float old; do old = *out; while (atomic_cmpxchg((global int*)out, as_int(old), as_int(old "
        "+ in[i] + ODD)) != as_int(old));"}});
  EXPECT_THAT(row({"float",
                   "float old; do old = *out; while (atomic_cmpxchg((global int*)out, as_int(old), "
                   "as_int(old + in[ODD ? 63 - i : i])) != as_int(old));"}),
              StartsWith("pass"));
  EXPECT_THAT(row({"int", "out[1 + atomic_inc(out)] = (ODD ? 63 - i : i) % 9 == 0;"}),
              ContainsRegex("^unchecked.*order"));
  EXPECT_THAT(row({"int", "out[i] = get_local_id(0) % (9 - ODD);", "", 64, {}}),
              ContainsRegex("^unchecked.*size of a work-group"));
}

TEST_F(Refereeing, TakesAtomicsThatFindTheLastGroupAsOrdering) {
  const std::string sum =
      "if (get_local_id(0) > 0) return; out[1 + get_group_id(0)] = i; "
      "mem_fence(CLK_GLOBAL_MEM_FENCE);"
      "if (atomic_inc(out) == 3) out[9] = out[1] + out[2] + out[3] + out[4]";
  EXPECT_EQ(row({"int", sum + ";"}), "pass: ");
  EXPECT_THAT(row({"int", sum + " + ODD;"}), StartsWith("wrong"));
}

TEST_F(Refereeing, BlamesTheProgramOnlyForAMistakeThatChangesItsResults) {
  expect_all(
      "^error: the program's bug.*line 3 .`",
      {
          {"int", "out[0] = i;"},
          {"int", "if (get_local_id(0) == 0) out[0] += 1;"},
          {"int", "out[i + 250] = 1;"},
          {"int", "if (i & 1) barrier(CLK_LOCAL_MEM_FENCE);"},
          {"int", "int t[2]; t[1] = 0; out[i] = ODD ^ t[i & 1];"},
          {"int", "out[i] = ODD ^ i * 0x7fffffff;"},
          {"int", "out[i] = i == 0 && ODD ? 5 : 100 / i;"},
          {"int", "out[i] = i == 1 && ODD ? 5 : (int)(in[i] * (i == 1 ? 1e10f : 1));"},
          {"int", "out[i] = i == 63 && ODD ? 5 : mul24(i == 63 ? 1 << 25 : i, 3);"},
          {"int", "out[i] = i == 63 && ODD ? 5 : clamp(i, i, 62);"},
          {"float", "out[i] = i == 63 && ODD ? 5 : in[193 + i];"},
          {"float", "out[i] = i > 3 && ODD ? 5 : read_imagef(image, (int2)(i, 0)).x;"},
          {"float", "out[i] = 1; out[i] = ODD ? 0 : ((global int*)out)[i];"},
          {"int", "struct { int a, b; } s = {1, 2}; int* p = &s.a; out[i] = ODD ^ p[i & 1];"},
      });
}

TEST_F(Refereeing, AHarmlessMistakeExcusesNoWrongValue) {
  expect_all("^wrong", {
                           {"int", "out[i] = select(0, 12 / i, i) + ODD;"},
                           {"int", "out[i] = 100 / i + ODD;"},
                           {"float", "float4 v; v.xy = in[i]; out[i] = (v * 2).y + ODD;"},
                           {"float2", "out[i].x = ODD + vload2(i ^ 1, (global float*)out).y;"},
                           {"int",
                            "out[i] = ODD ^ mul24(-0x800000, i & 1) ^ clamp(i, -1, 0) ^ "
                            "convert_uchar_sat(i * 9.0f);"},
                       });
  EXPECT_THAT(row({"float2", "out[i].x = 1 + vload2(i ^ 1, (global float*)out).y;"}),
              ContainsRegex("^pass.*data race: line 3.*at line 3"));
}

TEST_F(Refereeing, AVectorThatOverhangsItsBufferSpoilsOnlyTheLanesBeyondIt) {
  expect_all("^pass", {{"float", "out[i] = ODD ? in[4 * i + 1] : vload4(0, in + 4 * i + 1).x;"}});
  expect_all("^error.*reads out of bounds",
             {{"float", "out[i] = ODD && i == 63 ? 1 : vload4(0, in + 4 * i + 1).w;"}});
}

TEST_F(Refereeing, CorrectsOclgrindsOwnMistakes) {
  const std::vector<std::pair<const char*, int>> expressions{
      {"max((int4)(i), 5).w + clamp((char4)(i), (char)3, (char)9).y", 8},
      {"add_sat(LONG_MIN + i, LONG_MIN + i) >> 60", -8},
      {"ldexp((float4)(3 + i), 2).w", 12},
      {"as_int(bitselect(2.5f + i, 0.5f, as_float(0x3e800000)))", 0x7e200000},
      {"convert_int_rtp(i - 2.5f) * 100 + convert_long_rtn(i - 2.5f)", -203},
      {"convert_int_sat(NAN + i)", 0},
      {"((int4)(i + 1) > 0 ? 1 : 0).y", 1},
      {"((int2)(1) && (int2)(2 + i)).x", -1},
      {"sinpi(3.0f + i) == 0 && !isnormal(1e-40f + i)", 1},
      {"(remquo(101.0f + i, 1.0f, &q), q)", 101}};
  for (const auto& [expression, value] : expressions) {
    const Reference reference(
        pool, plan_of({"int", fmt::format("int q; out[i] = {};", expression), "", 1, {1}}), {});
    ASSERT_FALSE(reference.failure()) << expression;
    const Bytes out = memory_of(reference.simulation().buffers[0]);
    EXPECT_EQ(view_as<int>(out)[0], value) << expression;
  }
}

TEST_F(Refereeing, RunsAnInlinedFunctionWithRestrictParameters) {
  Plan plan = plan_of({"int", "set(out + i);"});
  plan.programs[0].source.insert(
      0, "__attribute__((always_inline)) void set(global int* restrict p) { *p = 1; }\n");
  EXPECT_FALSE(Reference(pool, plan, {}).failure());
}

TEST_F(Refereeing, SamplesALargeLaunchFirstWhereDriversDiffer) {
  pool.time = Seconds(0.1);
  const auto large = [](const char* body) { return Kernel{"int", body, "", 16384}; };
  EXPECT_THAT(row(large("out[i] = i;")), ContainsRegex("^pass: [0-9]+ of 1024 work-groups"));
  EXPECT_THAT(row(large("out[i] = i + ODD;")), StartsWith("wrong"));
  EXPECT_THAT(row(large("atomic_add(out + i % 8, 1 + ODD);")), StartsWith("wrong"));
  EXPECT_THAT(row(large("atomic_add(out + i % 8, 1);")),
              ContainsRegex("^pass.*launch of its first"));
  EXPECT_THAT(row({"int", "for (int j = 0; j < 200; ++j) out[i] += j + ODD;", "", 128, {64}}),
              StartsWith("wrong"));
  EXPECT_THAT(row({"int", "for (int j = 0; j < 200; ++j) out[i] += j;", "", 128, {64}}),
              HasSubstr("of 128 work-items"));
  // What a group reads may have been changed by one that was not simulated.
  EXPECT_THAT(row(large("out[i] = 1 + out[(i + 16384 - 16 * 37) % 16384];")),
              ::testing::Not(StartsWith("wrong")));
  pool.devices.push_back({"right", {.platform = "right", .driver = "right"}, 1});
  EXPECT_THAT(row(large("out[i] = i + (ODD && i == 5003);")), HasSubstr("index 5003"));
  EXPECT_THAT(row(large("out[16383 - i] = out[16384 + i] = i + (ODD && i == 777);")),
              StartsWith("wrong"));
}

}  // namespace
}  // namespace clbench::referee
