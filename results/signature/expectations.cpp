#include "results/signature/expectations.hpp"

#include <algorithm>

#include "results/names.hpp"
#include "results/signature/signature.hpp"
#include "support/text.hpp"

namespace clbench::signatures {
namespace {

bool accepts(const Expectation& entry, const Result& result, const Failure& failure,
             const Policy& policy) {
  return covers(entry, result.target->driver.name, result.case_id) &&
         answers_to(entry.signature, failure, result.case_id, policy);
}

bool is_fixed(const Expectation& entry, const std::vector<Result>& results, const Policy& policy) {
  bool passed = false;
  for (const Result& result : results) {
    if (!covers(entry, result.target->driver.name, result.case_id)) continue;
    if (result.status == Status::not_run || result.status == Status::error) return false;
    for (const Failure& failure : result.failures) {
      if (accepts(entry, result, failure, policy)) return false;
    }
    passed = passed || result.status == Status::pass;
  }
  return passed;
}

}  // namespace

bool covers(const Expectation& entry, const std::string& driver, const std::string& case_id) {
  return glob_matches(entry.driver, driver) && glob_matches(entry.case_id, case_id);
}

std::optional<Expectation> expectation_for(const Result& result, const Policy& policy) {
  std::optional<Expectation> first;
  for (const Failure& failure : result.failures) {
    const auto entry = std::ranges::find_if(policy.expectations, [&](const Expectation& one) {
      return accepts(one, result, failure, policy);
    });
    if (entry == policy.expectations.end()) return std::nullopt;
    if (!first) first = *entry;
  }
  return first;
}

std::vector<Expectation> fixed_expectations(const std::vector<Result>& results,
                                            const Policy& policy) {
  std::vector<Expectation> fixed;
  for (const Expectation& entry : policy.expectations) {
    if (!entry.signature.empty() && is_fixed(entry, results, policy)) fixed.push_back(entry);
  }
  return fixed;
}

}  // namespace clbench::signatures
