#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "workloads/check.hpp"

namespace clbench::workloads {

/// Judges outputs by a plan's oracle, and by nothing else.
class Judge {
 public:
  /// `plan` must outlive this. Throws InputError if it names a check that there is not.
  explicit Judge(const Plan& plan);

  bool needs_reference() const { return check_ != nullptr; }
  Reference reference() const;
  std::optional<Mismatch> compare(const Outputs& outputs, const Reference& reference) const;
  std::vector<Picture> pictures(const Outputs& outputs, const Reference& reference) const;
  /// Writes the outputs as arrays and images, for the families that have such.
  void dump(const Outputs& outputs, const std::filesystem::path& folder) const;

 private:
  const Oracle& oracle_;
  std::unique_ptr<Check> check_;
};

}  // namespace clbench::workloads
