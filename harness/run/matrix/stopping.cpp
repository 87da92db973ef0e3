#include "harness/run/matrix/stopping.hpp"

#include <algorithm>
#include <span>

#include "harness/run/jobs/repetition.hpp"
#include "harness/run/matrix/fold.hpp"
#include "results/stats/stopping.hpp"

namespace clbench::matrix {

int retries_left(std::span<const jobs::Outcome> outcomes, int retries) {
  const jobs::Outcome* failed = first_not_passed(outcomes);
  if (failed == nullptr) return 0;
  const int allowed = jobs::retries_after(failed->status(), retries);
  return std::max(0, allowed - static_cast<int>(&outcomes.back() - failed));
}

bool wants_round(const RoundsSoFar& so_far, const RunOptions& options, std::size_t comparisons) {
  const auto& [rounds, spent, timings, baselines] = so_far;
  if (timings.empty()) return false;
  if (options.rounds) return rounds < *options.rounds;

  // Three rounds are the fewest that show a spread, and are worth going over the budget for.
  const Seconds budget = options.budget * std::max(1.0, static_cast<double>(timings.size()) / 2);
  if (rounds < 3) return spent < 3 * budget;
  if (spent + spent / (rounds - 1) > budget) return false;
  if (timings.size() == 1) return rounds < options.usual_rounds;
  if (rounds >= stats::max_paired_rounds) return false;
  for (const auto& [cell, baseline] : baselines) {
    if (!stats::ratio_is_precise(timings[baseline], timings[cell], options.threshold, comparisons))
      return true;
  }
  // Every other driver is set against the first.
  for (std::size_t cell = 1; cell < timings.size(); ++cell) {
    const auto in_pair = [cell](const auto& pair) {
      return pair.first == cell || pair.second == cell;
    };
    if (std::ranges::none_of(baselines, in_pair) &&
        !stats::verdict_is_clear(timings[0], timings[cell], options.threshold, comparisons))
      return true;
  }
  return false;
}

}  // namespace clbench::matrix
