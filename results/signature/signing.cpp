#include "results/signature/signing.hpp"

#include "results/family.hpp"
#include "results/names.hpp"
#include "support/hash.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace clbench::signatures {

Signature signed_as(Status status, const std::vector<std::string>& facts, std::string title) {
  constexpr std::size_t digits = 12;
  const std::string key = fmt::format("{}\n{}", name_of(status), fmt::join(facts, "\n"));
  return {hash_text(key).substr(0, digits), std::move(title)};
}

Subject subject_of(const Failure& failure, std::string_view case_id) {
  if (failure.cure) {
    const std::string cure = cure_name(*failure.cure);
    return {"generated " + cure, "a generated kernel that " + cure};
  }
  if (family_for(case_id).own_code) return {std::string(case_id), std::string(case_id)};
  const std::string_view family = family_of(case_id);
  const std::string& kernel = failure.mismatch ? failure.mismatch->kernel : failure.activity.kernel;
  if (kernel.empty()) return {std::string(family), std::string(family)};
  return {fmt::format("{} {}", family, kernel), fmt::format("kernel {} of {}", kernel, family)};
}

std::string with_message(const std::string& title, const std::string& message) {
  return message.empty() ? title : fmt::format("{}: {}", title, message);
}

}  // namespace clbench::signatures
