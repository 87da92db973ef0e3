#pragma once

#include "results/analysis/gate.hpp"
#include "results/report/document.hpp"

#include <span>

namespace clbench::report {

/// Whether to act, and why, in one sentence. The terminal, the summary and the first page share it.
Cell gate_headline(const analysis::Gate& gate);

/// "2 new, 14 undecided, 0 missing; 80 results in all."
std::string gate_counts(const analysis::Gate& gate);

/// What is news but no case's verdict: vanished cases, slower builds, and how small a change could
/// have been seen.
Document gate_remarks(const analysis::Gate& gate);

/// What `bench gate` prints. `runs` holds those that the steps name.
Document gate_document(const analysis::Gate& gate, std::span<const Run> runs, bool all);

}  // namespace clbench::report
