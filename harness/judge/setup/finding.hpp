#pragma once

#include <string>
#include <vector>

#include "results/setup_finding.hpp"
#include "results/target.hpp"

namespace clbench::setup {

/// Fills in an entry of data/findings.toml.
Finding make_finding(const std::string& entry, Severity severity, const Properties& values);

bool has_error(const std::vector<Finding>& findings);

}  // namespace clbench::setup
