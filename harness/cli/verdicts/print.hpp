#pragma once

// What `compare`, `history` and `gate` print.

#include <optional>
#include <span>
#include <string>

#include "harness/cli/subcommand.hpp"
#include "results/analysis/gate.hpp"
#include "results/report/document.hpp"

namespace clbench {

/// The `--threshold` flag, and the settings' policy with its value, if any, in place.
Option threshold_option(std::optional<double>& percent);
Policy policy_with_threshold(const Invocation& invocation, std::optional<double> percent);

Tone tone_of(Change change);

/// "2 broke, 1 slower, 17 same".
std::string tally(const std::vector<CaseComparison>& cases);

/// A table of the changes in status, then one of the times. Unless `all`, a long table leaves out
/// the rows in which nothing was found.
void print_cases(Document& page, const std::vector<CaseComparison>& cases, bool all);

/// The differences between the two environments, then the warnings.
void print_context(Document& page, const SideComparison& comparison);

void print_comparison(Document& page, const SideComparison& comparison, bool all);

/// The steps, grouped by the run in which they began. `runs` holds those that they name.
void print_steps(Document& page, const std::vector<HistoryStep>& steps, std::span<const Run> runs);

std::string comparison_json(const SideComparison& comparison);
std::string history_json(const History& history);
std::string gate_json(const Gate& gate, std::span<const Run> runs);

}  // namespace clbench
