#include "results/result.hpp"

#include <algorithm>

namespace clbench {

std::optional<double> median_ns(const std::vector<RoundSamples>& rounds) {
  RoundSamples all;
  for (const RoundSamples& round : rounds) all.insert(all.end(), round.begin(), round.end());
  if (all.empty()) return std::nullopt;
  const auto upper = all.begin() + std::ssize(all) / 2;
  std::ranges::nth_element(all, upper);
  const double lower = all.size() % 2 == 1 ? *upper : *std::max_element(all.begin(), upper);
  return (lower + *upper) / 2;
}

std::size_t PackedPlan::size() const {
  std::size_t bytes = json.size();
  for (const auto& blob : blobs) bytes += blob.second.size();
  return bytes;
}

std::optional<double> median_ns(const Timing& timing, Clock clock) {
  return timing.clock == clock ? median_ns(timing.rounds)
                               : median_ns(std::vector<RoundSamples>{timing.other_clock});
}

std::optional<double> median_ns(const Result& result) {
  return result.timing ? median_ns(result.timing->rounds) : std::nullopt;
}

}  // namespace clbench
