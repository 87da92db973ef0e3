#pragma once

// A validation as text, JSON and SARIF.

#include <string>

#include "harness/judge/validate/validation.hpp"
#include "results/report/document.hpp"

namespace clbench::validate {

/// Returns the finding's message with its places, as one line.
std::string finding_line(const Finding& finding);

report::Document validation_document(const Validation& validation);
std::string validation_json(const Validation& validation);

/// Returns SARIF 2.1.0. Files under the current folder have relative names, as code hosts want.
std::string validation_sarif(const Validation& validation);

}  // namespace clbench::validate
