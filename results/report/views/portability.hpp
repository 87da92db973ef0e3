#pragma once

#include <functional>
#include <string>

#include "results/family.hpp"
#include "results/report/document.hpp"
#include "results/report/views/run_summary.hpp"

namespace clbench::report {

/// Words to put after a result that is not from the run in question; empty for one that is.
using OriginNote = std::function<std::string(const Result&)>;

/// Whether the result is a pass with a finding: behaviour that is allowed, but needs a workaround.
bool has_finding(const Result& result);

/// For each family with this layout, a table of its cases against the devices, and its findings.
/// It is empty if no such case ran.
Document family_tables(const RunSummary& summary, FamilyLayout layout,
                       const OriginNote& origin = {});

}  // namespace clbench::report
