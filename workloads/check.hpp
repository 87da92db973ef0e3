#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "plans/plan.hpp"

namespace clbench::workloads {

/// The host's costly share of a check. It must not depend on the device: it is computed once for a
/// case, and then serves every round and driver.
using Reference = std::vector<double>;

/// The code behind a BuiltInCheck. Stored plans name its parameters and its buffers, so both keep
/// their meaning in later releases.
class Check {
 public:
  virtual ~Check() = default;

  virtual Reference reference() const = 0;
  virtual std::optional<Mismatch> compare(const Outputs& outputs,
                                          const Reference& reference) const = 0;
  virtual std::vector<Picture> pictures(const Outputs&, const Reference&) const { return {}; }
  virtual void dump(const Outputs& outputs, const std::filesystem::path& folder) const = 0;
};

/// For Workload::make_check.
template <class Kind>
std::unique_ptr<Check> make_check(const Parameters& parameters, const Plan& plan) {
  return std::make_unique<Kind>(parameters, plan);
}

}  // namespace clbench::workloads
