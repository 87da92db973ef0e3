// What `repro`, `shrink` and `workaround` share.
#pragma once

#include "harness/cli/subcommand.hpp"
#include "harness/investigate/repro/bug_report.hpp"
#include "support/json.hpp"

namespace clbench::cli {

/// The smallest example of a signature.
report::SignatureDetail stored_failure(const Invocation& invocation, const store::Store& store,
                                       const std::string& signature,
                                       const signatures::FailureFilter& filter);

Option driver_filter_option(signatures::FailureFilter& filter);
Option case_filter_option(signatures::FailureFilter& filter);

/// A folder for a driver's maintainers.
struct Reproducer {
  report::SignatureDetail detail;
  std::filesystem::path folder;
  std::optional<double> timeout;
  bool tries = true;
  std::vector<repro::Attachment> files;  ///< that are there already
  report::Document findings;             ///< for report.md, and for the terminal
  Json fields = Json::object();          ///< to add to the JSON that is printed
};

/// Writes repro.c, tries it, writes report.md, and prints what came of that.
void write_reproducer(const Invocation& invocation, const Reproducer& reproducer);

}  // namespace clbench::cli
