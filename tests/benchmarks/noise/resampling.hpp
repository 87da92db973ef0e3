#pragma once

#include <map>
#include <string>
#include <vector>

#include "results/stats/verdict.hpp"

namespace clbench {

/// For each case, the log ratio of every round that real paired runs made.
using RoundPool = std::map<std::string, std::vector<double>>;

/// The verdicts of `count` comparisons, each of every case. Rounds are drawn from the pool and
/// slowed by `ratio` until the stopping rule is content. The seed is fixed.
std::vector<std::vector<stats::Speed>> resampled_comparisons(const RoundPool& pool, double ratio,
                                                             double threshold, int count);

}  // namespace clbench
