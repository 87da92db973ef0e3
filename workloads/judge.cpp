#include "workloads/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <vector>

#include "plans/assertions.hpp"
#include "workloads/catalogue.hpp"
#include "workloads/dump/npy.hpp"

namespace clbench::workloads {

namespace {

/// Returns the type of all the numbers in a buffer if the oracle knows it, and otherwise bytes.
Scalar type_of_output(const Oracle& oracle, BufferId buffer, std::size_t bytes) {
  for (const Assertion& assertion : oracle.assertions) {
    const auto output = std::ranges::find(assertion.outputs, buffer, &ExpectedOutput::buffer);
    if (output == assertion.outputs.end() || bytes % size_of(output->type) != 0) continue;
    const auto* snapshot = std::get_if<ExpectedSnapshot>(&output->values);
    const auto is_other = [&](const Field& field) { return field.type != output->type; };
    if (snapshot == nullptr || std::ranges::none_of(snapshot->layout.fields, is_other))
      return output->type;
  }
  return Scalar::u8;
}

}  // namespace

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
  create_directories(folder);
  if (check_) return check_->dump(outputs, folder);
  for (std::size_t i = 0; i < outputs.buffers.size(); ++i) {
    const Bytes& bytes = outputs.buffers[i];
    const Scalar type = type_of_output(oracle_, BufferId{i}, bytes.size());
    if (!bytes.empty())
      write_npy(folder / fmt::format("buffer-{}.npy", i), type, {bytes.size() / size_of(type)},
                bytes);
  }
}

}  // namespace clbench::workloads
