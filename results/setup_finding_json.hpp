#pragma once

#include "results/setup_finding.hpp"
#include "support/json.hpp"

namespace clbench::setup {

NLOHMANN_JSON_SERIALIZE_ENUM(Severity, {{Severity::warning, "warning"}, {Severity::error, "error"}})
CLBENCH_JSON(Finding, kind, severity, message, remedy)

}  // namespace clbench::setup
