#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "workloads/reduce/reduction_check.hpp"

namespace clbench::workloads {

/// Checks a Product, by a tolerance that holds for any order of summation.
class ProductCheck : public Check {
 public:
  /// The parameters are `type`, `m`, `n`, `k`, the `kernel` that writes c and the device's
  /// `roundoff`; with `sum`, those of a ReductionCheck too.
  ProductCheck(const Parameters& parameters, const Plan& plan);

  /// For each distinct element of c, its value and the sum of its terms' magnitudes.
  Reference reference() const override;
  std::optional<Mismatch> compare(const Outputs& outputs,
                                  const Reference& reference) const override;
  /// Writes a.npy, b.npy and c.npy.
  void dump(const Outputs& outputs, const std::filesystem::path& folder) const override;

 private:
  Scalar type_;
  std::size_t m_, n_, k_;
  std::string kernel_;
  double roundoff_;
  Buffer a_, b_;
  BufferId c_;
  std::vector<double> a_run_, b_run_;
  std::optional<ReductionCheck> sum_;
};

}  // namespace clbench::workloads
