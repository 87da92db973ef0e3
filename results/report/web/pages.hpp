#pragma once

// What the report's pages share. Nothing outside this folder includes it.

#include "results/analysis/gate.hpp"
#include "results/report/views/run_summary.hpp"
#include "results/report/web/page.hpp"
#include "results/signature/groups.hpp"

namespace clbench::report {

struct Site {
  const store::Store& store;
  const Policy& policy;
  std::filesystem::path folder;
  RunSummary tonight;  ///< the run that the report is about
  /// `tonight`, and the last week's newest result of each series that it was not asked for: people
  /// run drivers one at a time, or one case again, and still want the whole picture.
  RunSummary latest;
  std::map<std::string, RunId> earlier_runs;  ///< of those added results, by key
  analysis::Gate gate;
  analysis::History history;
  std::vector<signatures::SignatureGroup> signatures;
  std::map<RunId, const Run*> runs;  ///< those of `history`

  const Run& run(RunId id) const { return *runs.at(id); }
};

void write_index_page(const Site& site);
void write_matrix_page(const Site& site);
void write_signature_pages(const Site& site);
void write_family_pages(const Site& site);
void write_comparison_page(const Site& site);
/// Also pictures.html, which gathers the pictures on them.
void write_case_pages(const Site& site);

/// Rows of a comparison, with a bar for each interval.
Html changes_table(std::span<const analysis::CaseComparison> cases, double threshold);
Table steps_table(const Site& site, std::span<const analysis::HistoryStep> steps);
/// "1.00 ms to 1.25 ms (+25%)", "pass to crash".
std::string step_in_words(const analysis::HistoryStep& step);

}  // namespace clbench::report
