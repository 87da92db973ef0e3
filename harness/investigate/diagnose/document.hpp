#pragma once

#include <string>

#include "harness/investigate/diagnose/diagnose.hpp"
#include "results/report/document.hpp"

namespace clbench::diagnose {

/// Whose fault it is, why, what to do now, and which file to send to whom.
report::Document diagnosis_document(const Diagnosis& diagnosis);
std::string diagnosis_json(const Diagnosis& diagnosis);

}  // namespace clbench::diagnose
