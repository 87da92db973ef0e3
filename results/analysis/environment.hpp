#pragma once

#include <string>
#include <vector>

#include "results/analysis/matches.hpp"

namespace clbench::analysis {

/// What differs in the driver's build, the device and the host.
std::vector<Difference> target_differences(const Target& a, const Target& b);

/// What differs in clbench itself and in the conditions that it recorded.
std::vector<Difference> run_differences(const Run& a, const Run& b);

/// Both kinds of difference, between the newest results of each driver and device and the sides'
/// newest runs.
std::vector<Difference> side_differences(const std::vector<Match>& matches, const SideSummary& a,
                                         const SideSummary& b);

/// Reasons to doubt the sides' runs: throttling, moving clocks, missing shards, interruptions.
std::vector<std::string> run_warnings(const SideComparison& comparison);

}  // namespace clbench::analysis
