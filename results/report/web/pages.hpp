#pragma once

// What the report's pages share. Nothing outside this folder includes it.

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "results/analysis/gate.hpp"
#include "results/report/views/run_summary.hpp"
#include "results/report/web/page.hpp"
#include "results/report/web/site.hpp"
#include "results/signature/groups.hpp"

namespace clbench::report {

/// What the gate says of one case on one device.
struct GateNotes {
  const analysis::CaseComparison* verdict = nullptr;
  bool is_new = false;     ///< a failure or a slowdown that no gate has reported
  bool undecided = false;  ///< it may be much slower
  std::optional<analysis::BaselineRatio> slower_than_baseline;
};

struct Site {
  const store::Store& store;
  const Policy& policy;
  const CommandContext& commands;
  OutputFolder& folder;
  RunSummary tonight;  ///< the run that the report is about
  /// `tonight`, and the last week's newest result of each series that it was not asked for: people
  /// run drivers one at a time, or one case again, and still want the whole picture.
  RunSummary latest;
  std::map<std::string, RunId> earlier_runs;  ///< of those added results, by key
  analysis::Gate gate;
  std::map<Series, GateNotes> notes;                     ///< these point into `gate`
  std::vector<const analysis::CaseComparison*> missing;  ///< the verdicts with no result tonight
  std::vector<Run> all_runs;                             ///< oldest first
  std::vector<analysis::HistoryStep> steps;              ///< newest first
  std::vector<signatures::SignatureGroup> signatures;
  std::map<RunId, const Run*> runs;  ///< into `all_runs`

  const Run& run(RunId id) const { return *runs.at(id); }
  /// The run of one of the results in `latest`.
  RunId run_of(const Result& result) const;
  /// A result from an earlier run has no verdict.
  GateNotes notes_on(const Result& result) const;
};

void write_index_page(const Site& site);
void write_matrix_page(const Site& site);
void write_signature_pages(const Site& site);
void write_family_pages(const Site& site);
void write_comparison_page(const Site& site);
/// Also writes pictures.html, which gathers the pictures on them. It reads each series once, for
/// its chart and its steps, and returns those steps.
std::vector<analysis::HistoryStep> write_case_pages(const Site& site);

/// The run's failures by signature, new ones first, then the results that blame no driver.
Table failures_table(const Site& site);

/// The Matrix, showing only the run's results of one status; and only on `target`, if it is given.
std::string matrix_link(Status status, const Target* target = nullptr);

/// status_cell, marked also if it is new, known or flaky, or holds a finding.
Cell marked_status(const Site& site, const JudgedResult& row);
/// "slower (new)", "1.60× slower than stable" and the like; empty if there is no slowdown.
Cell slowdown_mark(const GateNotes& notes);
/// " (host clock)" and the like; nothing for the device's events, which are the rule.
std::string clock_mark(Clock clock);
/// "version 7.1, build 3fa9c1d2".
std::string version_and_build(const DriverBuild& build);
/// " [run 3: version 7.1, build 3fa9c1d2]" for a result from an earlier run; otherwise nothing.
std::string earlier_run_mark(const Site& site, const Result& result);
/// Says which run and builds a page's results are from, unless earlier_run_mark says otherwise.
Document::Line origin_line(const Site& site);
/// Adds the commands of `document` so that they can be pasted, and the rest as it is.
void add_with_commands(WebPage& page, const Site& site, const Document& document);

/// The two sides of a comparison between different drivers.
struct DriverPair {
  std::string a;
  std::string b;
};

/// Rows of a comparison, with a bar for each interval on a scale that ends at `scale_end`. With no
/// `drivers`, it compares each driver with its own past.
Html changes_table(std::span<const analysis::CaseComparison> cases, double threshold,
                   double scale_end, const std::optional<DriverPair>& drivers = {});
/// The ratio at which a scale must end to hold these rows' ratios, within reason.
double scale_end_for(std::span<const analysis::CaseComparison> cases, double threshold);
Table steps_table(const Site& site, std::span<const analysis::HistoryStep> steps);
/// "1.00 ms to 1.25 ms (+25%)", "pass to crash".
std::string step_in_words(const analysis::HistoryStep& step);

}  // namespace clbench::report
