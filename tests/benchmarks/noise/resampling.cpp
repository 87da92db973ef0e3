#include "tests/benchmarks/noise/resampling.hpp"

#include <cmath>
#include <random>

#include "results/stats/stopping.hpp"

namespace clbench {

std::vector<std::vector<stats::Speed>> resampled_comparisons(const RoundPool& pool, double ratio,
                                                             double threshold, int count) {
  std::mt19937 random(1);
  std::vector<std::vector<stats::Speed>> comparisons(count);
  for (std::vector<stats::Speed>& verdicts : comparisons) {
    for (const auto& [id, log_ratios] : pool) {
      Timing a;
      Timing b;
      do {
        a.rounds.push_back({1});
        b.rounds.push_back(
            {static_cast<float>(ratio * std::exp(log_ratios[random() % log_ratios.size()]))});
      } while (a.rounds.size() < stats::max_paired_rounds &&
               !stats::verdict_is_clear(a, b, threshold, pool.size()));
      verdicts.push_back(stats::judge(
          stats::paired_estimate(stats::round_log_ratios(a, b), stats::alpha_for(pool.size())),
          threshold));
    }
  }
  return comparisons;
}

}  // namespace clbench
