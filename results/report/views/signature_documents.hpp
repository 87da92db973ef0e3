#pragma once

#include "results/report/document.hpp"
#include "results/signature/groups.hpp"

namespace clbench::report {

/// Of the attempts at the results that show a signature, how many ended in it.
struct Rate {
  int hits = 0;
  int attempts = 0;
};
Rate rate_of(const signatures::SignatureGroup& group);

/// How one build of a driver fared on the cases that show a signature.
struct BuildTally {
  DriverBuild build;
  std::size_t results = 0;
  std::size_t failed = 0;                  ///< with this signature
  std::map<Status, std::size_t> statuses;  ///< of all its results
};

/// All that is told of one signature, in any format.
struct SignatureDetail {
  signatures::SignatureGroup group;
  signatures::Example example;
  std::vector<BuildTally> builds;  ///< by name, then oldest first
};

SignatureDetail detail_of(const store::Store& store, signatures::SignatureGroup group);

/// Store::tallies by case, so that a pass over many signatures reads each case's history once.
using CaseTallies = std::map<std::string, std::vector<store::TargetTally>>;
SignatureDetail detail_of(const store::Store& store, signatures::SignatureGroup group,
                          CaseTallies& known);

/// Which builds have the signature, which lack it, and which never passed its cases.
Table builds_table(const std::vector<BuildTally>& builds);

/// One row for each signature.
Table signatures_table(const std::vector<signatures::SignatureGroup>& groups);

/// `file_flags` end the `bench repro` that it suggests: " --db history.db", or nothing.
Document signature_document(const SignatureDetail& detail, const std::string& file_flags);

/// An `[[expect]]` entry for each driver and case that shows the signature, as TOML.
std::string expect_entries(const signatures::SignatureGroup& group);

}  // namespace clbench::report
