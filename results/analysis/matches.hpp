#pragma once

#include <vector>

#include "results/analysis/compare.hpp"
#include "results/analysis/side.hpp"

namespace clbench::analysis {

/// One of B's entries, and its counterpart in A.
struct Match {
  const SideEntry* a = nullptr;  ///< null if A did not run the case
  const SideEntry* b = nullptr;
};

/// A match for each of B's entries, in order. Devices pair off one to one, the most alike first.
std::vector<Match> match_sides(const Side& a, const Side& b);

/// The verdicts, means and differences of the matches. Its cases are in the order of `matches`.
SideComparison judge_matches(const store::Store& store, const std::vector<Match>& matches,
                             SideSummary a, SideSummary b, const CompareOptions& options);

SideSummary summary_of(const store::Store& store, std::string name, const std::vector<RunId>& runs);

}  // namespace clbench::analysis
