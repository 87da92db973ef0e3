#include <fmt/format.h>

#include "workloads/dump/npy.hpp"
#include "workloads/families.hpp"
#include "workloads/reduce/reduction.hpp"
#include "workloads/reduce/reduction_check.hpp"
#include "workloads/rounding.hpp"

namespace clbench::workloads {
namespace {

class ReduceCheck : public Check {
 public:
  ReduceCheck(const Parameters& parameters, const Plan& plan)
      : passes_(parameters, plan),
        x_(std::get<Random>(plan.buffer(plan.find("x").value()).contents)),
        result_(plan.find("result").value()) {
    if (const auto y = plan.find("y")) y_ = std::get<Random>(plan.buffer(*y).contents);
  }

  Reference reference() const override {
    return passes_.reference(
        [&](std::size_t i) { return std::pair(random_real(x_, i), y_ ? random_real(*y_, i) : 1); });
  }

  std::optional<Mismatch> compare(const Outputs& outputs,
                                  const Reference& reference) const override {
    return passes_.compare(outputs, reference);
  }

  void dump(const Outputs& outputs, const std::filesystem::path& folder) const override {
    write_npy(folder / "result.npy", x_.type, {1}, outputs.view<std::uint8_t>(result_));
  }

 private:
  ReductionCheck passes_;
  Random x_;
  std::optional<Random> y_;
  BufferId result_;
};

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
  plan.oracle.check = {"reduce", add_reduction(plan, input, device)};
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
  return {"reduce",
          {"op", "variant", "type", "n", "shape"},
          {},
          reduce_cases,
          prepare_reduce,
          make_check<ReduceCheck>};
}

}  // namespace clbench::workloads
