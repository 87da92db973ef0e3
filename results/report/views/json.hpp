#pragma once

// What the commands print as JSON. Scripts depend on it: add fields, but never rename or drop one.

#include "results/report/views/run_summary.hpp"
#include "results/report/views/signature_documents.hpp"

namespace clbench::report {

std::string runs_json(const store::Store& store);
std::string run_json(const RunSummary& summary);
std::string signatures_json(const std::vector<signatures::SignatureGroup>& groups);
/// As signatures_json, with one signature that has more fields.
std::string signature_json(const SignatureDetail& detail);

}  // namespace clbench::report
