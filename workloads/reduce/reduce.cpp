#include <fmt/format.h>

#include "workloads/dump/npy.hpp"
#include "workloads/families.hpp"
#include "workloads/reduce/reduction.hpp"
#include "workloads/rounding.hpp"

namespace clbench {
namespace {

ReduceOp reduce_op(const Parameters& parameters) {
  const std::string& name = parameters.choice("op", {"sum", "dot", "min", "max"});
  if (name == "sum") return ReduceOp::sum;
  if (name == "dot") return ReduceOp::dot;
  return name == "min" ? ReduceOp::min : ReduceOp::max;
}

Recipe prepare_reduce(const Parameters& given, const DeviceFacts& device) {
  const Parameters parameters =
      given.with_defaults({{"variant", "tuned"}, {"op", "sum"}, {"type", "f32"}});
  const bool tuned = parameters.choice("variant", {"plain", "tuned"}) == "tuned";
  const ReduceOp op = reduce_op(parameters);
  const Scalar type = real_type(parameters);
  const std::size_t n = parameters.count("n", 1, std::size_t{1} << 36);
  const Shape shape = shape_for(parameters, device);
  if (auto skip = lacking(type, device)) return *skip;

  // No input is near zero, so a lost term changes a sum, and a stray zero wins a min or a max.
  const Random x = op == ReduceOp::max ? Random{type, 1, -2, -1} : Random{type, 1, 1, 2};
  const Random y{type, 2, 1, 2};
  const bool dot = op == ReduceOp::dot;
  const auto terms = static_cast<double>(n * (dot ? 2 : 1));
  Plan plan{.work = {.bytes = terms * static_cast<double>(size_of(type)),
                     .flops = terms,
                     .items = static_cast<double>(n)}};
  ReductionInput input{op, type, plan.add({"x", n * size_of(type), x})};
  if (dot) input.y = plan.add({"y", n * size_of(type), y});
  if (tuned) input.tuned = shape;
  const Reduction reduction(plan, input, device);

  plan.check.reference = [=] {
    return reduction.reference([=](std::size_t i) {
      const long double value = random_real(x, i);
      return dot ? value * random_real(y, i) : value;
    });
  };
  plan.check.compare = [=](const Outputs& outputs, const Reference& reference) {
    return reduction.compare(outputs, reference);
  };
  plan.check.dump = [=](const Outputs& outputs, const std::filesystem::path& folder) {
    write_npy(folder / "result.npy", type, {1}, outputs.view<std::uint8_t>(reduction.result()));
  };
  return plan;
}

std::vector<Case> reduce_cases() {
  std::vector<Case> cases;
  const auto add = [&](const char* op, const char* variant, const char* type, std::int64_t n,
                       std::vector<std::string> suites = {"nightly"}) {
    cases.push_back({fmt::format("reduce/{}/{}/{}/n:{}", op, variant, type, n),
                     "reduce",
                     {{"op", op}, {"variant", variant}, {"type", type}, {"n", n}},
                     std::move(suites)});
  };
  add("dot", "plain", "f32", 100'000, {"smoke", "nightly"});
  add("max", "plain", "f32", 257, {"smoke", "nightly"});
  add("sum", "tuned", "f64", 1'048'577, {"smoke", "nightly"});
  // Around a work-group, a plain chunk and a tuned chunk.
  for (const int n : {1, 255, 256, 257, 1023, 1025, 100'000}) add("sum", "plain", "f32", n);
  for (const int n : {3, 16'383, 16'384, 16'385, 100'000}) add("sum", "tuned", "f32", n);
  add("dot", "tuned", "f32", 100'000);
  for (const char* variant : {"plain", "tuned"}) {
    for (const char* op : {"min", "max"}) add(op, variant, "f32", 1'048'575);
    for (const char* op : {"dot", "min", "max"}) add(op, variant, "f64", 100'000);
    add("sum", variant, "f32", 1 << 22);
  }
  add("sum", "plain", "f64", 1'048'577);
  add("sum", "plain", "f32", 1 << 26);
  add("sum", "tuned", "f32", 1 << 26);
  add("dot", "tuned", "f32", 1 << 25);
  add("sum", "tuned", "f32", 1 << 29, {"large"});
  add("dot", "tuned", "f32", 1 << 28, {"large"});
  return cases;
}

}  // namespace

Workload reduce_workload() {
  return {"reduce", {"op", "variant", "type", "n", "shape"}, {}, reduce_cases, prepare_reduce};
}

}  // namespace clbench
