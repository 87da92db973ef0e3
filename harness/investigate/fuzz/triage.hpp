#pragma once

#include "harness/investigate/fuzz/ledger.hpp"

namespace clbench::fuzz {

/// Decides what a failure in a warm worker is, and enters it in the ledger: a doubt, one more hit
/// on a known bug, or a confirmed example. Returns the last of these.
std::optional<Finding> triage(Tester& tester, Ledger& ledger, const Policy& policy, Draw draw,
                              Failure failure);

}  // namespace clbench::fuzz
