// The checks of fill, reduce and matmul, given outputs that the host computes rightly and wrongly.

#include <gmock/gmock.h>

#include <numeric>
#include <set>

#include "tests/workloads/recipes.hpp"
#include "workloads/catalogue.hpp"

namespace clbench {
namespace {

using Floats = std::vector<float>;

Plan algebra_plan(const std::string& workload, const Parameters& parameters,
                  const DeviceFacts& device = {}) {
  return std::get<Plan>(testing::recipe_for({"", workload, parameters}, device));
}

Floats floats_in(const Buffer& buffer) {
  const Bytes bytes = initial_bytes(buffer);
  return {view_as<float>(bytes).begin(), view_as<float>(bytes).end()};
}

/// What the check says if the plan's outputs hold `values`, in order.
std::optional<Mismatch> verdict_on(const Plan& plan, const std::vector<Floats>& values) {
  Outputs outputs;
  auto next = values.begin();
  for (const Buffer& buffer : plan.buffers) {
    outputs.buffers.push_back(buffer.output ? bytes_of_each(*next++) : Bytes{});
  }
  return testing::verdict_of(plan, outputs);
}

Floats chunk_sums(const Floats& terms, std::size_t chunk) {
  Floats sums;
  for (std::size_t first = 0; first < terms.size(); first += chunk) {
    const auto part = std::span(terms).subspan(first, std::min(chunk, terms.size() - first));
    sums.push_back(static_cast<float>(std::accumulate(part.begin(), part.end(), 0.0)));
  }
  return sums;
}

Floats host_product(const Plan& plan, std::size_t k, float (*rounded)(float) = nullptr) {
  Floats a = floats_in(plan.buffers[0]);
  const Floats b = floats_in(plan.buffers[1]);
  if (rounded != nullptr) std::ranges::transform(a, a.begin(), rounded);
  const std::size_t n = b.size() / k;
  Floats c(a.size() / k * n);
  for (std::size_t at = 0; at < c.size(); ++at) {
    for (std::size_t i = 0; i < k; ++i) c[at] += a[at / n * k + i] * b[i * n + at % n];
  }
  return c;
}

TEST(FillCheck, SeesAnyOneWrongByte) {
  const Plan plan = algebra_plan("fill", {{"variant", "api"}, {"type", "c64"}, {"n", 25}});
  const Bytes right = initial_bytes(
      {.bytes = 200, .contents = Literal{std::get<FillBuffer>(plan.steps[0]).pattern}});
  EXPECT_FALSE(testing::verdict_of(plan, {{right}}));
  for (std::size_t at = 0; at < right.size(); ++at) {
    Outputs outputs{{right}};
    outputs.buffers[0][at] ^= 1;
    EXPECT_EQ(testing::verdict_of(plan, outputs).value().first.at(0).index, at / 4);
  }
}

TEST(ReduceCheck, SeesOneLostTermInAMillion) {
  for (const char* shape : {"cpu", "gpu"}) {
    const Plan plan = algebra_plan("reduce", {{"op", "dot"}, {"n", 1'000'003}, {"shape", shape}},
                                   {.native_float_width = 8});
    Floats terms = floats_in(plan.buffers[0]);
    std::ranges::transform(terms, floats_in(plan.buffers[1]), terms.begin(), std::multiplies());
    const auto verdict = [&] {
      const Floats partials = chunk_sums(terms, 16384);
      return verdict_on(plan, {partials, chunk_sums(partials, 16384)});
    };
    EXPECT_FALSE(verdict());
    const auto least = std::ranges::min_element(terms);
    *least = 0;
    EXPECT_EQ(verdict().value().first.at(0).index, (least - terms.begin()) / 16384);
  }
}

TEST(ReduceCheck, BlamesThePassThatWentWrong) {
  const Plan plan = algebra_plan("reduce", {{"variant", "plain"}, {"n", 2049}});
  const Floats partials = chunk_sums(floats_in(plan.buffers[0]), 1024);
  const Mismatch mismatch = verdict_on(plan, {partials, {partials[0] + partials[1]}}).value();
  EXPECT_EQ(plan.buffers[mismatch.buffer].name, "result");
  EXPECT_EQ(mismatch.kernel, "reduce_sum");
}

TEST(ReduceCheck, MinAndMaxAreExact) {
  for (const std::string op : {"min", "max"}) {
    const Plan plan = algebra_plan("reduce", {{"op", op}, {"n", 257}});
    const auto [least, most] = std::ranges::minmax(floats_in(plan.buffers[0]));
    const float right = op == "min" ? least : most;
    EXPECT_FALSE(verdict_on(plan, {{right}}));
    EXPECT_TRUE(verdict_on(plan, {{std::nextafter(right, 0.0F)}}));
  }
}

TEST(MatmulCheck, SeesOneLostTermInAnyElement) {
  const Plan plan = algebra_plan("matmul", {{"m", 160}, {"n", 170}, {"k", 30}});
  const Floats right = host_product(plan, 30);
  EXPECT_FALSE(verdict_on(plan, {right}));
  for (const std::size_t at : {std::size_t{0}, right.size() / 3, right.size() - 1}) {
    Floats wrong = right;
    wrong[at] += 0.25F;
    const Mismatch mismatch = verdict_on(plan, {wrong}).value();
    EXPECT_EQ(mismatch.count, 1U);
    EXPECT_EQ(mismatch.total, right.size());
    EXPECT_EQ(mismatch.first[0].index, at);
  }
}

TEST(MatmulCheck, SeesInputsRoundedToElevenBits) {
  const Plan plan = algebra_plan("matmul", {{"n", 100}});
  const auto rounded = [](float value) { return std::round(value * 2048) / 2048; };
  EXPECT_TRUE(verdict_on(plan, {host_product(plan, 100, rounded)}));
}

TEST(MatmulCheck, RowsDifferWhenTheirLengthIsTheUsualPeriod) {
  const Plan plan = algebra_plan("matmul", {{"m", 20}, {"n", 151}, {"k", 149}});
  const Floats c = host_product(plan, 149);
  EXPECT_FALSE(verdict_on(plan, {c}));
  EXPECT_GT(std::set(c.begin(), c.end()).size(), c.size() * 99 / 100);
}

TEST(MatmulCheck, ChecksTheSumToo) {
  const Plan plan = algebra_plan("matmul", {{"variant", "plain"}, {"n", 20}, {"sum", true}});
  const Floats c = host_product(plan, 20);
  const float sum = chunk_sums(c, 1024)[0];
  EXPECT_FALSE(verdict_on(plan, {c, {sum}}));
  EXPECT_EQ(verdict_on(plan, {c, {sum + 0.01F}}).value().kernel, "reduce_sum");
}

TEST(Catalogue, EveryBuiltInCaseHasItsOwnIdAndHonoursASmallDevice) {
  const DeviceFacts small{.type = "gpu", .max_work_group_size = 48};
  std::set<std::string> ids;
  for (const Case& test : workloads::built_in_cases()) {
    EXPECT_TRUE(ids.insert(test.id).second) << test.id;
    if (!std::set<std::string>{"fill", "reduce", "matmul"}.contains(test.family)) continue;
    for (const Step& step : algebra_plan(test.family, test.parameters, small).steps) {
      const auto* launch = std::get_if<Launch>(&step);
      if (launch == nullptr) continue;
      EXPECT_LE(std::reduce(launch->local.begin(), launch->local.end(), 1U, std::multiplies()), 48U)
          << test.id;
    }
  }
}

TEST(Catalogue, NamesWhatTheDeviceLacks) {
  const auto reason = [](const Parameters& parameters, const DeviceFacts& device) {
    return std::get<Skip>(testing::recipe_for({"", "reduce", parameters}, device)).reason;
  };
  EXPECT_EQ(reason({{"type", "f64"}, {"n", 1}}, {.extensions = {}}), "needs cl_khr_fp64");
  EXPECT_THAT(reason({{"n", 1 << 26}}, {.max_allocation = 128 << 20}),
              ::testing::HasSubstr("needs a buffer of 256 MB"));
}

TEST(Catalogue, RefusesImpossibleParameters) {
  EXPECT_THROW(algebra_plan("matmul", {{"n", 0}}), ParameterError);
  EXPECT_THROW(algebra_plan("matmul", {{"n", 4}, {"k", 1e6}}), ParameterError);
  EXPECT_THROW(algebra_plan("reduce", {{"n", 4}, {"op", "mean"}}), ParameterError);
  EXPECT_THROW(algebra_plan("fill", {{"n", 2.5}}), ParameterError);
}

}  // namespace
}  // namespace clbench
