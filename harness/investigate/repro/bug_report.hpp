#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/investigate/repro/trial.hpp"
#include "plans/plan.hpp"
#include "results/report/views/signature_documents.hpp"
#include "support/output.hpp"

namespace clbench::repro {

/// A file beside report.md.
struct Attachment {
  std::string name;
  std::string description;
};

/// Writes the plan's kernels and inputs into `folder`.
std::vector<Attachment> write_kernels_and_inputs(const Plan& plan, OutputFolder& folder);

/// report.md, for a vendor's tracker. `trial` is empty if there is no repro.c. `findings`
/// follow the evidence.
std::string bug_report(const report::SignatureDetail& detail, const Plan& plan,
                       const std::vector<Attachment>& attachments,
                       const std::optional<Trial>& trial, const report::Document& findings);

}  // namespace clbench::repro
