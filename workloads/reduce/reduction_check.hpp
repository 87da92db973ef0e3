#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "workloads/check.hpp"

namespace clbench::workloads {

/// Checks the outputs of all the passes, which are the plan's last steps. One lost element shows in
/// its chunk's sum, though not in the total.
class ReductionCheck {
 public:
  /// `parameters` are add_reduction's.
  ReductionCheck(const Parameters& parameters, const Plan& plan);

  /// Term i is the product of the two numbers that `factors(i)` gives.
  Reference reference(const std::function<std::pair<double, double>(std::size_t)>& factors) const;

  std::optional<Mismatch> compare(const Outputs& outputs, const Reference& reference) const;

 private:
  struct Pass {
    std::string kernel;
    std::string name;
    BufferId out;
    double error_bound;  ///< of this pass and all before it
  };

  std::string op_;
  Scalar type_;
  std::size_t terms_;
  std::size_t chunk_;
  std::vector<Pass> passes_;
};

}  // namespace clbench::workloads
