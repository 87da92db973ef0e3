#pragma once

#include <string>
#include <vector>

#include "harness/judge/setup/examine.hpp"
#include "results/report/document.hpp"

namespace clbench::setup {

/// Each finding with its remedy.
report::Document findings_document(const std::vector<Finding>& findings);

/// The set-up in a few lines, and then the findings. `for_maintainer` adds the variables that
/// matter and the drivers that are not in use.
report::Document examination_document(const Examination& examination, bool for_maintainer);
std::string examination_json(const Examination& examination);

}  // namespace clbench::setup
