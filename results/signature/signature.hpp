#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "results/policy.hpp"
#include "results/result.hpp"

namespace clbench::signatures {

/// What is the same about every failure that one bug causes.
struct Signature {
  std::string id;     ///< 12 hexadecimal digits
  std::string title;  ///< one line, as in a bug tracker; unlike the id, it may vary
};

/// One version of the rules. The case matters where the fault may lie in the case's own code, as
/// half the kernels in the world are called `k`.
using SignatureRules = Signature (*)(const Failure& failure, std::string_view case_id,
                                     std::span<const std::string> ignored_frames);

/// Every released version, oldest first. Users have written their ids down, so none may change.
std::span<const SignatureRules> signature_rules();

/// Whether failures of this status have signatures. `error` and `not_run` are no driver's bugs.
bool has_signature(Status status);

/// By the newest rules.
Signature signature_of(const Failure& failure, std::string_view case_id, const Policy& policy);

/// The first failed attempt's. Empty if the result's status has none.
std::optional<Signature> signature_of(const Result& result, const Policy& policy);

/// All that the newest rules read of a failure's output. They do not read its kernel log.
std::string gist_of_output(std::string_view output);

/// Whether the failure has or had this id: by any version of the rules, and before any of the
/// policy's ignored frames were added to the end of their list.
bool answers_to(std::string_view id, const Failure& failure, std::string_view case_id,
                const Policy& policy, std::span<const SignatureRules> versions = signature_rules());

}  // namespace clbench::signatures
