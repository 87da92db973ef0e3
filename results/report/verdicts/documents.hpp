#pragma once

// What `compare`, `history` and `gate` print.

#include <span>
#include <string>

#include "results/analysis/gate.hpp"
#include "results/report/document.hpp"

namespace clbench::report {

Tone tone_of(analysis::Change change);
/// "still failing" for `still_failing`, "undecided" for `inconclusive`, and so on.
std::string change_in_words(analysis::Change change);
/// "slower", "slower (expected)" or "flaky (known)".
Cell verdict_cell(const analysis::CaseComparison& one);

/// "1.250"; "1.180 to 1.310", or "unknown" for an interval with no bounds.
std::string ratio_cell(double ratio);
std::string interval_cell(const stats::Estimate& estimate);

/// "2 broke, 1 slower, 17 same".
std::string tally(const std::vector<analysis::CaseComparison>& cases);

/// A table of the changes in status, then one of the times. Unless `all`, a long table leaves out
/// the rows in which nothing was found.
void print_cases(Document& page, const std::vector<analysis::CaseComparison>& cases, bool all);

/// The differences between the two environments, then the warnings.
void print_context(Document& page, const analysis::SideComparison& comparison);

void print_comparison(Document& page, const analysis::SideComparison& comparison, bool all);

/// The steps, grouped by the run in which they began. `runs` holds those that they name.
void print_steps(Document& page, const std::vector<analysis::HistoryStep>& steps,
                 std::span<const Run> runs);

}  // namespace clbench::report
