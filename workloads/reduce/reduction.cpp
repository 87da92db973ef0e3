#include "workloads/reduce/reduction.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "workloads/rounding.hpp"

namespace clbench::workloads {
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

}  // namespace

Parameters add_reduction(Plan& plan, const ReductionInput& input, const DeviceFacts& device) {
  const ReduceKernel kernel = reduce_kernel(input, device);
  const std::size_t width = size_of(input.type);
  plan.programs.push_back(real_program(input.type, {"reduce_common.cl", kernel.stem + ".cl"},
                                       fmt::format("-DCHUNK={}{}", kernel.chunk, kernel.options)));
  const auto name_of_op = [](ReduceOp op) {
    return std::array{"sum", "dot", "min", "max"}.at(static_cast<std::size_t>(op));
  };
  const bool exact = input.op == ReduceOp::min || input.op == ReduceOp::max;
  const std::size_t terms = plan.buffer(input.x).bytes / width;
  ReductionInput next = input;
  std::size_t count = terms;
  std::size_t depth = input.op == ReduceOp::dot ? 1 : 0;
  std::vector<double> error_bounds;
  do {
    const std::size_t groups = divide_up(count, kernel.chunk);
    const std::size_t pass = error_bounds.size() + 1;
    depth += std::min(count - 1, kernel.item_depth + std::countr_zero(kernel.group));
    error_bounds.push_back(exact ? 0
                                 : sum_error_bound(unit_roundoff(input.type, device), depth,
                                                   pass * std::min(terms, kernel.chunk)));
    const BufferId out = plan.add({.name = groups == 1 ? "result" : fmt::format("partials{}", pass),
                                   .bytes = groups * width,
                                   .output = true});
    Launch launch = linear_launch(kernel.stem + "_" + name_of_op(next.op),
                                  {next.x, next.op == ReduceOp::dot ? next.y : next.x,
                                   ulong_value(count), out, LocalMemory{kernel.group * width}},
                                  groups * kernel.group, kernel.group);
    launch.program = plan.programs.size() - 1;
    plan.steps.emplace_back(std::move(launch));

    if (!exact) next.op = ReduceOp::sum;
    next.x = out;
    count = groups;
  } while (count > 1);
  return {{"op", name_of_op(input.op)},
          {"type", input.type == Scalar::f32 ? "f32" : "f64"},
          {"terms", static_cast<std::int64_t>(terms)},
          {"chunk", static_cast<std::int64_t>(kernel.chunk)},
          {"error_bounds", error_bounds}};
}

}  // namespace clbench::workloads
