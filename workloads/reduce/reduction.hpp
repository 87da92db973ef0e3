#pragma once

#include "workloads/launching.hpp"

namespace clbench::workloads {

enum class ReduceOp { sum, dot, min, max };

struct ReductionInput {
  ReduceOp op = ReduceOp::sum;
  Scalar type = Scalar::f32;
  BufferId x{};
  BufferId y{};                ///< read only by a dot product
  std::optional<Shape> tuned;  ///< empty for the plain kernel
};

/// Adds the program, the buffers and the launches of passes that each turn every chunk of their
/// input into one value, until one value is left. Returns the parameters of a ReductionCheck.
Parameters add_reduction(Plan& plan, const ReductionInput& input, const DeviceFacts& device);

}  // namespace clbench::workloads
