#include <fmt/format.h>

#include "workloads/families.hpp"
#include "workloads/matmul/launches.hpp"
#include "workloads/matmul/product_check.hpp"
#include "workloads/reduce/reduction.hpp"
#include "workloads/rounding.hpp"

namespace clbench::workloads {
namespace {

/// Keeps every index within the kernels' 32 bits.
constexpr std::size_t max_matrix_side = 32768;

Recipe prepare_matmul(const Parameters& given, const DeviceFacts& device) {
  const std::size_t n = given.count("n", 1, max_matrix_side);
  const auto square = static_cast<std::int64_t>(n);
  const Parameters parameters = given.with_defaults(
      {{"variant", "tuned"}, {"type", "f32"}, {"m", square}, {"k", square}, {"sum", false}});
  const std::string& variant = parameters.choice("variant", {"plain", "tiled", "tuned", "clblast"});
  const Scalar type = real_type(parameters);
  const std::size_t m = parameters.count("m", 1, max_matrix_side);
  const std::size_t k = parameters.count("k", 1, max_matrix_side);
  const Shape shape = shape_for(parameters, device);
  if (auto skip = lacking(type, device)) return *skip;

  Plan plan{.work = {.bytes = static_cast<double>((m * k + k * n + m * n) * size_of(type)),
                     .flops = static_cast<double>(2 * m * n * k),
                     .items = static_cast<double>(m * n * k)}};
  const Product product(plan, type, m, n, k);
  if (variant == "clblast") {
    plan.steps = {LibraryCall{"clblast_gemm",
                              {product.a, product.b, product.c},
                              {{"m", m}, {"n", n}, {"k", k}, {"bits", 8 * size_of(type)}}}};
  } else if (variant != "tuned") {
    add_simple_matmul(plan, product, variant == "plain" ? "matmul" : "matmul_tiled", device);
  } else if (shape == Shape::cpu) {
    add_cpu_matmul(plan, product, device);
  } else {
    add_gpu_matmul(plan, product, device);
  }
  Parameters check = parameters.with_defaults(
      {{"kernel", kernel_of(plan.steps.back())}, {"roundoff", unit_roundoff(type, device)}});
  if (parameters.flag("sum")) {
    ReductionInput input{ReduceOp::sum, type, product.c};
    if (variant == "tuned") input.tuned = shape;
    check = check.with_defaults(add_reduction(plan, input, device));
  }
  plan.oracle.check = {"matmul", check};
  return plan;
}

Case square_matmul(const char* variant, const char* type, std::int64_t n,
                   const char* suite = "nightly") {
  return {fmt::format("matmul/{}/{}/n:{}", variant, type, n),
          "matmul",
          {{"variant", variant}, {"type", type}, {"n", n}},
          {suite}};
}

Case oblong_matmul(const char* variant, std::int64_t m, std::int64_t n, std::int64_t k) {
  return {fmt::format("matmul/{}/f32/m:{}/n:{}/k:{}", variant, m, n, k),
          "matmul",
          {{"variant", variant}, {"m", m}, {"n", n}, {"k", k}},
          {"nightly"}};
}

Case summed_matmul(const char* variant, std::int64_t n) {
  return {fmt::format("matmul/{}+sum/f32/n:{}", variant, n),
          "matmul",
          {{"variant", variant}, {"n", n}, {"sum", true}},
          {"nightly"}};
}

std::vector<Case> matmul_cases() {
  std::vector<Case> cases{square_matmul("plain", "f32", 5), summed_matmul("tiled", 120),
                          square_matmul("tuned", "f32", 500), oblong_matmul("tuned", 33, 129, 65)};
  for (Case& smoke : cases) smoke.suites.emplace_back("smoke");
  for (const int n : {100, 120, 500, 1000}) cases.push_back(square_matmul("plain", "f32", n));
  for (const int n : {5, 100, 120, 500, 1000}) cases.push_back(square_matmul("tiled", "f32", n));
  for (const int n : {5, 100, 120, 1000, 1024}) cases.push_back(square_matmul("tuned", "f32", n));
  for (const char* variant : {"plain", "tiled"}) {
    cases.push_back(square_matmul(variant, "f64", 120));
    cases.push_back(oblong_matmul(variant, 33, 129, 65));
  }
  cases.push_back(square_matmul("tuned", "f64", 1000));
  cases.push_back(oblong_matmul("tuned", 2000, 17, 999));
  cases.push_back(summed_matmul("plain", 500));
  cases.push_back(summed_matmul("tuned", 500));
  cases.push_back(square_matmul("tuned", "f32", 4096, "large"));
#ifdef CLBENCH_HAS_CLBLAST
  for (const int n : {1000, 1024}) cases.push_back(square_matmul("clblast", "f32", n));
  cases.push_back(square_matmul("clblast", "f32", 4096, "large"));
#endif
  return cases;
}

}  // namespace

Workload matmul_workload() {
  return {"matmul",
          {"variant", "type", "m", "n", "k", "sum", "shape"},
          {},
          matmul_cases,
          prepare_matmul,
          make_check<ProductCheck>};
}

}  // namespace clbench::workloads
