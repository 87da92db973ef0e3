#include "results/stats/stopping.hpp"

namespace clbench::stats {

bool verdict_is_clear(const Timing& baseline, const Timing& other, double threshold,
                      std::size_t comparisons) {
  const std::vector<double> rounds = round_log_ratios(baseline, other);
  return rounds.size() >= min_paired_rounds &&
         judge(paired_estimate(rounds, alpha_for(comparisons)), threshold) != Speed::inconclusive;
}

bool ratio_is_precise(const Timing& baseline, const Timing& other, double threshold,
                      std::size_t comparisons) {
  const std::vector<double> rounds = round_log_ratios(baseline, other);
  if (rounds.size() < min_paired_rounds) return false;
  // A few rounds can agree by chance, so the interval is the wide one that pays for every look.
  const Estimate estimate = paired_estimate(rounds, alpha_for(comparisons));
  return estimate.high <= estimate.ratio * (1 + threshold);
}

}  // namespace clbench::stats
