#pragma once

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

  bool passed() const { return alarms.empty() && steps.empty(); }
};

Gate gate(const store::Store& store, RunId id, const GateOptions& options);

}  // namespace clbench::analysis
