#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "results/analysis/compare.hpp"
#include "results/analysis/history.hpp"

namespace clbench::analysis {

struct GateOptions {
  Policy policy;
  std::size_t nights = 10;  ///< how many of a case's earlier results are its baseline
  /// No settings name the drivers, so one that the last such run had and this lacks has vanished.
  bool drivers_discovered = false;
};

/// What is new in one run, against each driver's recent nights.
struct Gate {
  SideComparison comparison;           ///< A is those nights, and B the run
  std::vector<CaseComparison> alarms;  ///< its regressions that are new and not expected
  std::vector<HistoryStep> steps;      ///< lasting slowdowns that this run confirms, not expected
  std::vector<Expectation> fixed;      ///< entries whose cases now pass

  std::vector<std::string> untested;  ///< drivers of which nothing could be tested

  // These lists are news, but fail no night.
  std::vector<CaseComparison> new_failures;     ///< of cases that have never passed
  std::vector<CaseComparison> undecided;        ///< inconclusive, but perhaps much slower
  std::vector<Series> vanished;                 ///< the last such run had them
  std::vector<CaseComparison> newly_unchecked;  ///< they were checked before, or are new

  // Known trouble is listed so that a quiet night is not taken for a clean one.
  std::vector<CaseComparison> flaky;  ///< known flakes that failed tonight, or the night before
  std::size_t still_failing = 0;      ///< other failures that a gate has reported, not expected
  std::size_t unchecked = 0;          ///< all such results, new ones too
  std::vector<BaselineRatio> ratios;  ///< those that are slower or first, the largest first
  Properties unloaded_drivers;        ///< why each driver that was asked for cases did not load

  /// For each driver that was timed with no baseline, the ratio that a typical case would have had
  /// to show. Empty if nothing could be compared.
  std::map<std::string, std::optional<double>> least_visible;
  std::set<std::string> unreported;  ///< the keys of the results that no gate had judged

  bool passed() const { return alarms.empty() && steps.empty() && untested.empty(); }
};

/// Judges a run and changes nothing. A caller that reports the verdict calls Store::set_reported.
Gate gate(const store::Store& store, RunId id, const GateOptions& options);

}  // namespace clbench::analysis
