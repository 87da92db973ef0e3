#pragma once

// What `compare`, `history` and `gate` print as JSON. Add fields, but never rename or drop one.

#include <span>
#include <string>

#include "results/analysis/gate.hpp"

namespace clbench {

std::string comparison_json(const SideComparison& comparison);
std::string history_json(const History& history);
/// `runs` holds those that its steps name.
std::string gate_json(const Gate& gate, std::span<const Run> runs);

}  // namespace clbench
