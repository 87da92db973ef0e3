#include "results/signature/expectations.hpp"

#include <algorithm>

#include "results/family.hpp"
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

/// A program that failed may not have come to the test that the entry is for.
bool may_hide_tests_of(const Expectation& entry, const Result& program) {
  if (!family_for(program.case_id).has_parts || !is_failure(program.status) ||
      !glob_matches(entry.driver, program.target->driver.name) ||
      (!program.failures.empty() && !program.failures.front().test.empty()))
    return false;
  const std::string tests = program.case_id + '/';
  const std::string fixed_start = entry.case_id.substr(0, entry.case_id.find_first_of("*?[\\"));
  return fixed_start.starts_with(tests) ||
         (fixed_start != entry.case_id && tests.starts_with(fixed_start));
}

bool is_fixed(const Expectation& entry, const std::vector<Result>& results, const Policy& policy) {
  bool passed = false;
  for (const Result& result : results) {
    if (may_hide_tests_of(entry, result)) return false;
    if (!covers(entry, result.target->driver.name, result.case_id)) continue;
    // These statuses leave open whether the failure is still there.
    for (const Status open : {Status::not_run, Status::error, Status::differs, Status::unchecked}) {
      if (result.status == open) return false;
    }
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
