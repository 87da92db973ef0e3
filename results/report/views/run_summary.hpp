#pragma once

#include "results/policy.hpp"
#include "results/signature/signature.hpp"
#include "results/store/store.hpp"

namespace clbench::report {

/// A result with the opinions that the policy gives.
struct JudgedResult {
  Result result;
  std::optional<signatures::Signature> signature;
  std::optional<Expectation> expected;
  std::vector<signatures::Signature> signatures;  ///< the different ones of all its failed attempts

  bool unexpected() const;
};

JudgedResult judged(Result result, const Policy& policy);

/// A case that a device was asked to run, and that has no result.
struct MissingResult {
  std::string case_id;
  std::string driver;
  Device device;
  bool shard_missing = false;  ///< its whole shard is absent
  std::string failed_program;  ///< the case that would have reported it, if that is why
};

/// All that is told of one run, in any format.
struct RunSummary {
  Run run;
  std::vector<JudgedResult> results;
  std::vector<MissingResult> missing;
  std::vector<Expectation> fixed;  ///< entries whose failures did not happen

  /// The results of each device of each driver, in the order asked for.
  std::vector<std::vector<const JudgedResult*>> by_device() const;

  /// How many launches each replayed recording lacks, by its file. One that lacks none is absent.
  std::map<std::string, std::uint64_t> launches_left_out() const;
};

RunSummary summarise_run(const store::Store& store, RunId run, const Policy& policy,
                         store::Depth depth = store::Depth::summary);

}  // namespace clbench::report
