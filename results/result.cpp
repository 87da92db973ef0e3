#include "results/result.hpp"

#include <algorithm>

namespace clbench {

std::optional<double> median_ns(const std::vector<Round>& rounds) {
  Round all;
  for (const Round& round : rounds) all.insert(all.end(), round.begin(), round.end());
  if (all.empty()) return std::nullopt;
  const auto upper = all.begin() + std::ssize(all) / 2;
  std::ranges::nth_element(all, upper);
  const double lower = all.size() % 2 == 1 ? *upper : *std::max_element(all.begin(), upper);
  return (lower + *upper) / 2;
}

std::optional<double> median_ns(const Result& result) {
  return result.timing ? median_ns(result.timing->rounds) : std::nullopt;
}

}  // namespace clbench
