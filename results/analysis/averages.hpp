#pragma once

#include <vector>

#include "results/analysis/matches.hpp"

namespace clbench::analysis {

/// Each family's mean over the cases that have a ratio, whatever their verdicts.
std::vector<FamilyMean> family_means(const std::vector<CaseComparison>& cases);

/// Each device's build times over the matches whose sides both built the same programs from an
/// empty cache.
std::vector<BuildTimes> build_times(const std::vector<Match>& matches,
                                    const CompareOptions& options);

}  // namespace clbench::analysis
