#pragma once

#include <span>
#include <vector>

#include "results/result.hpp"
#include "results/stats/verdict.hpp"

namespace clbench::stats {

/// A run looks at the verdict after each of these rounds and no other. Every look is a chance of a
/// false alarm, so each gets an equal part of the case's alpha. On the recorded noise, earlier
/// looks seldom decide and later ones are seldom needed.
inline constexpr int min_paired_rounds = 7;
inline constexpr int max_paired_rounds = 22;

/// The logarithm of `other` over `baseline` for each round that both completed: the median over
/// their turns, or, if they did not take turns, the ratio of their fastest samples.
std::vector<double> round_log_ratios(const Timing& baseline, const Timing& other);

struct TrimmedMean {
  double mean = 0;
  double error = 0;
  double degrees_of_freedom = 0;  ///< 0: the error is unknown
};

TrimmedMean trimmed_mean(std::span<const double> log_ratios);

/// The 20% trimmed mean of the rounds with Tukey and McLaughlin's interval: now and then two
/// processes of one driver differ widely for their whole life. The interval misses with
/// probability `alpha` at most, whether the count of rounds was fixed or chosen by the looks.
Estimate paired_estimate(std::span<const double> log_ratios, double alpha);

}  // namespace clbench::stats
