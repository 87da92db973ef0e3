#include "workloads/reduce/reduction.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "workloads/comparison.hpp"
#include "workloads/rounding.hpp"

namespace clbench {
namespace {

/// One of the kernels in kernels/reduce*.cl, fitted to a device.
struct ReduceKernel {
  std::string stem;
  std::string options;
  std::size_t chunk;  ///< the same on every device, as the reference must be
  std::size_t group;
  std::size_t item_depth;  ///< the most additions that a term goes through in one work-item
};

ReduceKernel reduce_kernel(const ReductionInput& input, const DeviceFacts& device) {
  constexpr std::size_t plain_chunk = 1024;
  constexpr std::size_t tuned_chunk = 16384;
  const std::size_t group = group_size(device);
  if (!input.tuned) return {"reduce", "", plain_chunk, group, plain_chunk / group};
  if (input.tuned == Shape::gpu) {
    // Along a lane, across the four lanes, and then up to three elements that fill no vector.
    return {"reduce_gpu", "", tuned_chunk, group, tuned_chunk / (4 * group) + 2 + 3};
  }
  constexpr std::size_t streams = 8;
  const std::size_t lanes = vector_lanes(input.type, device);
  // Along a stream and across the streams, or else through the tail; then across the lanes.
  const std::size_t depth =
      std::max(tuned_chunk / (streams * lanes) + streams, streams * lanes) + lanes;
  return {"reduce_cpu", fmt::format(" -DLANES={} -DSTREAMS={}", lanes, streams), tuned_chunk, 1,
          depth};
}

struct PartialResult {
  long double value;
  long double magnitude;  ///< the sum of its terms' absolute values
};

template <class Item>
std::vector<PartialResult> reduce_chunks(ReduceOp op, std::size_t count, std::size_t chunk,
                                         const Item& item) {
  std::vector<PartialResult> results;
  for (std::size_t first = 0; first < count; first += chunk) {
    PartialResult result = item(first);
    for (std::size_t i = first + 1; i < std::min(first + chunk, count); ++i) {
      const PartialResult next = item(i);
      result.value = op == ReduceOp::min   ? std::min(result.value, next.value)
                     : op == ReduceOp::max ? std::max(result.value, next.value)
                                           : result.value + next.value;
      result.magnitude += next.magnitude;
    }
    results.push_back(result);
  }
  return results;
}

}  // namespace

Reduction::Reduction(Plan& plan, const ReductionInput& input, const DeviceFacts& device)
    : op_(input.op), type_(input.type), count_(plan.buffer(input.x).bytes / size_of(type_)) {
  const ReduceKernel kernel = reduce_kernel(input, device);
  chunk_ = kernel.chunk;
  plan.programs.push_back(real_program(type_, {"reduce_common.cl", kernel.stem + ".cl"},
                                       fmt::format("-DCHUNK={}{}", chunk_, kernel.options)));
  constexpr std::array op_names{"sum", "dot", "min", "max"};
  const bool exact = op_ == ReduceOp::min || op_ == ReduceOp::max;
  ReductionInput next = input;
  std::size_t count = count_;
  std::size_t depth = op_ == ReduceOp::dot ? 1 : 0;
  do {
    const std::size_t groups = divide_up(count, chunk_);
    depth += std::min(count - 1, kernel.item_depth + std::countr_zero(kernel.group));
    Pass pass{.kernel = kernel.stem + "_" + op_names.at(static_cast<std::size_t>(next.op)),
              .name = groups == 1 ? "result" : fmt::format("partials{}", passes_.size() + 1)};
    pass.out = plan.add({.name = pass.name, .bytes = groups * size_of(type_), .output = true});
    if (!exact) {
      pass.error_bound = sum_error_bound(unit_roundoff(type_, device), depth,
                                         (passes_.size() + 1) * std::min(count_, chunk_));
    }
    Launch launch =
        linear_launch(pass.kernel,
                      {next.x, next.op == ReduceOp::dot ? next.y : next.x, ulong_value(count),
                       pass.out, LocalMemory{kernel.group * size_of(type_)}},
                      groups * kernel.group, kernel.group);
    launch.program = plan.programs.size() - 1;
    plan.steps.emplace_back(std::move(launch));
    passes_.push_back(pass);
    if (!exact) next.op = ReduceOp::sum;
    next.x = pass.out;
    count = groups;
  } while (count > 1);
}

Reference Reduction::reference(const std::function<long double(std::size_t)>& term) const {
  auto results = reduce_chunks(op_, count_, chunk_, [&](std::size_t i) {
    const long double value = term(i);
    return PartialResult{value, std::abs(value)};
  });
  Reference pairs;
  while (true) {
    for (const PartialResult& result : results) {
      pairs.push_back(static_cast<double>(result.value));
      pairs.push_back(static_cast<double>(result.magnitude));
    }
    if (results.size() == 1) return pairs;
    results = reduce_chunks(op_, results.size(), chunk_, [&](std::size_t i) { return results[i]; });
  }
}

std::optional<Mismatch> Reduction::compare(const Outputs& outputs,
                                           const Reference& reference) const {
  auto pair = reference.begin();
  for (const Pass& pass : passes_) {
    Comparison comparison(outputs, pass.out, type_, pass.name, pass.kernel);
    for (std::size_t i = 0; i < comparison.size(); ++i, pair += 2) {
      comparison.expect_near(i, pair[0], pass.error_bound * pair[1]);
    }
    if (auto mismatch = comparison.mismatch()) return mismatch;
  }
  return std::nullopt;
}

}  // namespace clbench
