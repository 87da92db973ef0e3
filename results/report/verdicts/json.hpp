#pragma once

// What `compare`, `history` and `gate` print as JSON. Add fields, but never rename or drop one.

#include <span>
#include <string>

#include "results/analysis/gate.hpp"

namespace clbench::report {

std::string comparison_json(const analysis::SideComparison& comparison);
std::string history_json(const analysis::History& history);
/// `runs` holds those that its steps name.
std::string gate_json(const analysis::Gate& gate, std::span<const Run> runs);

}  // namespace clbench::report
