#pragma once

// Beyond a kernel's early launches, a few samples stand for the rest of the program's life. Nobody
// knows how long that will be, so samples are taken ever more rarely, and a new one displaces the
// one that says least.

#include <cstddef>
#include <cstdint>
#include <span>

namespace clbench::recording {

/// Returns the count of launches at which the sample after one at `position` is due. The last
/// sample then lies in the last ninth of the launches, and a million launches take about 110.
constexpr std::uint64_t next_sample_after(std::uint64_t position) {
  return position + 1 + position / 8;
}

/// Returns the index of the sample whose removal leaves the smallest gap. That is never the newest,
/// unless it is alone. The positions are sorted, and there is at least one.
constexpr std::size_t most_redundant(std::span<const std::uint64_t> positions) {
  const auto gap_without = [&](std::size_t index) {
    return positions[index + 1] - (index == 0 ? 0 : positions[index - 1]);
  };
  std::size_t best = 0;
  for (std::size_t index = 1; index + 1 < positions.size(); ++index) {
    if (gap_without(index) < gap_without(best)) best = index;
  }
  return best;
}

}  // namespace clbench::recording
