#pragma once

#include "workloads/launching.hpp"

namespace clbench {

enum class ReduceOp { sum, dot, min, max };

struct ReductionInput {
  ReduceOp op = ReduceOp::sum;
  Scalar type = Scalar::f32;
  BufferId x{};
  BufferId y{};                ///< read only by a dot product
  std::optional<Shape> tuned;  ///< empty for the plain kernel
};

/// Passes that each turn every chunk of their input into one value, until one value is left.
/// All their outputs are checked: one lost element shows in its chunk's sum, though not in the
/// total.
class Reduction {
 public:
  /// Adds the program, the buffers and the launches to `plan`.
  Reduction(Plan& plan, const ReductionInput& input, const DeviceFacts& device);

  /// The reference, given `term(i)`: x[i], or for a dot product x[i] * y[i].
  Reference reference(const std::function<long double(std::size_t)>& term) const;
  std::optional<Mismatch> compare(const Outputs& outputs, const Reference& reference) const;

  /// The buffer that ends up holding the one value.
  BufferId result() const { return passes_.back().out; }

 private:
  struct Pass {
    std::string kernel;
    std::string name;
    BufferId out;
    double error_bound;  ///< of this pass and all before it
  };

  ReduceOp op_;
  Scalar type_;
  std::size_t count_;
  std::size_t chunk_;
  std::vector<Pass> passes_;
};

}  // namespace clbench
