#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/policy.hpp"
#include "results/result.hpp"

namespace clbench::signatures {

/// Whether the entry's globs match the driver and the case.
bool covers(const Expectation& entry, const std::string& driver, const std::string& case_id);

/// The entry that accepts the result's first failure. Empty unless every failed attempt is
/// accepted.
std::optional<Expectation> expectation_for(const Result& result, const Policy& policy);

/// The entries for failures that cover a pass among `results` and match none of their failures.
/// One that also covers a case which could not run is left out: its failure may still be there.
std::vector<Expectation> fixed_expectations(const std::vector<Result>& results,
                                            const Policy& policy);

}  // namespace clbench::signatures
