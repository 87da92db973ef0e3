#pragma once

#include "results/analysis/gate.hpp"
#include "results/report/document.hpp"

#include <span>

namespace clbench::report {

/// Whether to act, and why, in one sentence. The terminal, the summary and the first page share it.
Cell gate_headline(const analysis::Gate& gate);

/// "2 new, 14 undecided and 0 missing, of 80 results." Each count leads to its rows.
Document::Line gate_counts(const analysis::Gate& gate);

/// Which drivers did not load, and why.
Document unloaded_drivers_document(const analysis::Gate& gate);

/// The ratios to baselines that the run sets, and the cases that stay slower than their baselines.
/// Each table has at most `most_rows`.
Document baseline_ratios_document(const analysis::Gate& gate, std::size_t most_rows);

/// "against 10 earlier runs", or why the run was compared with none.
std::string earlier_runs_in_words(const analysis::Gate& gate, std::span<const Run> runs);

/// What is news but no case's verdict: vanished cases, slower builds, and how small a change could
/// have been seen.
Document gate_remarks(const analysis::Gate& gate);

/// What `bench gate` prints. `runs` holds those that the steps name.
Document gate_document(const analysis::Gate& gate, std::span<const Run> runs, bool all);

}  // namespace clbench::report
