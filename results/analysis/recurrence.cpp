#include "results/analysis/recurrence.hpp"

#include <algorithm>
#include <vector>

namespace clbench::analysis {

Recurrence recurrence_of(std::span<const EarlierNight> nights, std::size_t recent,
                         bool passed_an_attempt) {
  const auto last = nights.last(std::min(recent, nights.size()));
  if (std::ranges::count(last, EarlierNight::failed_alike) == 0) return Recurrence::first;
  if (passed_an_attempt) return Recurrence::flaky;

  // A failure that lasted longer than this was a regression, which somebody mended.
  constexpr std::size_t longest_flip = 2;
  // A failure that came and went only once may have been mended too.
  constexpr std::size_t flips_of_a_flake = 2;
  std::vector<std::size_t> flips;  // the length of each brief spell of failure that has ended
  std::size_t streak = 0;
  for (const EarlierNight night : nights) {
    if (night == EarlierNight::failed_alike) ++streak;
    if (night != EarlierNight::passed) continue;
    if (streak > 0 && streak <= longest_flip) flips.push_back(streak);
    streak = 0;
  }
  if (flips.size() < flips_of_a_flake)
    return streak > 0 ? Recurrence::continuing : Recurrence::again;
  const std::size_t excused = std::ranges::max(flips) + 1;
  if (streak < excused) return Recurrence::flaky;
  return streak == excused ? Recurrence::persistent : Recurrence::continuing;
}

}  // namespace clbench::analysis
