#include "workloads/reduce/reduction_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "plans/element_checker.hpp"
#include "workloads/launching.hpp"
#include "workloads/rounding.hpp"

namespace clbench::workloads {
namespace {

struct PartialResult {
  PreciseSum value;
  double magnitude = 0;  ///< the sum of its terms' absolute values
};

template <class Item>
std::vector<PartialResult> reduce_chunks(const std::string& op, std::size_t count,
                                         std::size_t chunk, const Item& item) {
  const bool least = op == "min";
  const bool adds = !least && op != "max";
  std::vector<PartialResult> results;
  for (std::size_t first = 0; first < count; first += chunk) {
    PartialResult result = item(first);
    for (std::size_t i = first + 1; i < std::min(first + chunk, count); ++i) {
      const PartialResult next = item(i);
      if (adds) {
        result.value.add(next.value);
      } else if ((next.value.value() < result.value.value()) == least) {
        result.value = next.value;
      }
      result.magnitude += next.magnitude;
    }
    results.push_back(result);
  }
  return results;
}

}  // namespace

ReductionCheck::ReductionCheck(const Parameters& parameters, const Plan& plan)
    : op_(parameters.text("op")),
      type_(real_type(parameters)),
      terms_(parameters.count("terms", 1, SIZE_MAX)),
      chunk_(parameters.count("chunk", 2, SIZE_MAX)) {
  const std::vector<double> bounds = parameters.numbers("error_bounds");
  for (const double bound : bounds) {
    const bool last = passes_.size() + 1 == bounds.size();
    const std::string name = last ? "result" : fmt::format("partials{}", passes_.size() + 1);
    const Step& step = plan.steps.at(plan.steps.size() - bounds.size() + passes_.size());
    passes_.push_back({kernel_of(step), name, plan.find(name).value(), bound});
  }
}

Reference ReductionCheck::reference(
    const std::function<std::pair<double, double>(std::size_t)>& factors) const {
  auto results = reduce_chunks(op_, terms_, chunk_, [&](std::size_t i) {
    const auto [a, b] = factors(i);
    PartialResult term{.magnitude = std::abs(a * b)};
    b == 1 ? term.value.add(a) : term.value.add_product(a, b);
    return term;
  });
  Reference pairs;
  while (true) {
    for (const PartialResult& result : results)
      pairs.insert(pairs.end(), {result.value.value(), result.magnitude});
    if (results.size() == 1) return pairs;
    results = reduce_chunks(op_, results.size(), chunk_, [&](std::size_t i) { return results[i]; });
  }
}

std::optional<Mismatch> ReductionCheck::compare(const Outputs& outputs,
                                                const Reference& reference) const {
  auto pair = reference.begin();
  for (const Pass& pass : passes_) {
    ElementChecker checker(outputs, pass.out, type_, pass.name, pass.kernel);
    for (std::size_t i = 0; i < checker.size(); ++i, pair += 2) {
      checker.expect_near(i, pair[0], pass.error_bound * pair[1]);
    }
    if (auto mismatch = checker.mismatch()) return mismatch;
  }
  return std::nullopt;
}

}  // namespace clbench::workloads
