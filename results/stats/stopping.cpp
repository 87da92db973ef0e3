#include "results/stats/stopping.hpp"

namespace clbench::stats {

bool verdict_is_clear(const Timing& baseline, const Timing& other, double threshold,
                      std::size_t comparisons) {
  const std::vector<double> rounds = round_log_ratios(baseline, other);
  return rounds.size() >= min_paired_rounds &&
         judge(paired_estimate(rounds, alpha_for(comparisons)), threshold) != Speed::inconclusive;
}

}  // namespace clbench::stats
