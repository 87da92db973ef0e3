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
  std::vector<Run> all_runs;                 ///< oldest first
  std::vector<analysis::HistoryStep> steps;  ///< newest first
  std::set<Series> news;                     ///< where the gate finds a new failure
  std::vector<signatures::SignatureGroup> signatures;
  std::map<RunId, const Run*> runs;  ///< into `all_runs`

  const Run& run(RunId id) const { return *runs.at(id); }
};

void write_index_page(const Site& site);
void write_matrix_page(const Site& site);
void write_signature_pages(const Site& site);
void write_family_pages(const Site& site);
void write_comparison_page(const Site& site);
/// Also pictures.html, which gathers the pictures on them. It reads each series once, for its chart
/// and its steps, and returns those.
std::vector<analysis::HistoryStep> write_case_pages(const Site& site);

/// status_cell, marked also if it is new or holds a finding.
Cell marked_status(const Site& site, const JudgedResult& row);
/// " (host clock)" and the like; nothing for the device's events, which are the rule.
std::string clock_mark(Clock clock);

/// The two sides of a comparison between different drivers.
struct Rivals {
  std::string a;
  std::string b;
};

/// Rows of a comparison, with a bar for each interval. With no `rivals`, it is of each driver with
/// its own past.
Html changes_table(std::span<const analysis::CaseComparison> cases, double threshold,
                   const std::optional<Rivals>& rivals = {});
Table steps_table(const Site& site, std::span<const analysis::HistoryStep> steps);
/// "1.00 ms to 1.25 ms (+25%)", "pass to crash".
std::string step_in_words(const analysis::HistoryStep& step);

}  // namespace clbench::report
