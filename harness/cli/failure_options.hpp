#pragma once

// The arguments of the subcommands that take a stored failure.

#include "harness/cli/subcommand.hpp"
#include "results/report/views/signature_documents.hpp"

namespace clbench::cli {

Option signature_option(std::string& signature);
Option driver_filter_option(signatures::FailureFilter& filter);
Option case_filter_option(signatures::FailureFilter& filter);
Option hang_timeout_option(std::optional<double>& timeout);

/// Reads a signature's occurrences and its smallest example from the database.
report::SignatureDetail stored_failure(const Invocation& invocation, const std::string& signature,
                                       const signatures::FailureFilter& filter);

}  // namespace clbench::cli
