#pragma once

// Which failed sequences are one bug. Everything here is pure.

#include "harness/investigate/sequences/sequence.hpp"
#include "results/signature/signature.hpp"

namespace clbench::fuzz {

/// Two failures are one bug if they share a key.
using BugKeys = std::vector<std::string>;

/// Returns the keys of a failure whose shrunk sequence still has the `needed` features.
BugKeys keys_of_features(const sequences::Features& needed, const Failure& failure);

/// Returns the keys of a failure that new processes have confirmed with these calls. They need no
/// features.
BugKeys keys_of_symptom(const trace::Trace& calls, Failure failure, const std::string& case_id,
                        const Policy& policy);

}  // namespace clbench::fuzz
