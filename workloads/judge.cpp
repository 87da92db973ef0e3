#include "workloads/judge.hpp"

#include <filesystem>
#include <optional>
#include <vector>

#include "plans/assertions.hpp"
#include "workloads/catalogue.hpp"

namespace clbench::workloads {

Judge::Judge(const Plan& plan) : oracle_(plan.oracle) {
  if (!oracle_.check) return;
  const auto make = workload_called(oracle_.check->family).make_check;
  if (make == nullptr) throw InputError(oracle_.check->family + " has no check of its own");
  check_ = make(oracle_.check->parameters, plan);
}

Reference Judge::reference() const { return check_ ? check_->reference() : Reference{}; }

std::optional<Mismatch> Judge::compare(const Outputs& outputs, const Reference& reference) const {
  auto mismatch = first_broken(oracle_.assertions, outputs);
  if (!mismatch && check_) mismatch = check_->compare(outputs, reference);
  if (mismatch && !oracle_.citation.empty()) mismatch->detail += " (" + oracle_.citation + ")";
  return mismatch;
}

std::vector<Picture> Judge::pictures(const Outputs& outputs, const Reference& reference) const {
  return check_ ? check_->pictures(outputs, reference) : std::vector<Picture>{};
}

void Judge::dump(const Outputs& outputs, const std::filesystem::path& folder) const {
  if (!check_) return;
  create_directories(folder);
  check_->dump(outputs, folder);
}

}  // namespace clbench::workloads
