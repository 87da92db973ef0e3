#include "harness/matrix/round.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "harness/matrix/attempt.hpp"

namespace clbench {
namespace {

/// A turn repeats a short case until it lasts this long, to be well above the clocks' grain.
constexpr double turn_ns = 1e6;
constexpr double most_passes = 16;
/// Turns go on for about as long as a process takes to start. Processes differ more than turns
/// do, so further time is better spent on another round.
constexpr double round_ns = 60e6;
constexpr double most_turns_alone = 10;
constexpr double most_turns_paired = 20;
/// After another worker's turn, caches are cold and threads asleep. A case shorter than this would
/// mostly measure that, so its turn begins with a pass that is not timed.
constexpr double lead_in_below_ns = 5e6;

int passes_for(const MatrixCell& cell) {
  return static_cast<int>(std::clamp(std::round(turn_ns / cell.pass_ns), 1.0, most_passes));
}

void take_turns(std::vector<Attempt*> attempts, std::mt19937& random) {
  std::erase_if(attempts, [](const Attempt* attempt) {
    return !attempt->is_ready() || !attempt->cell().timed;
  });
  const bool paired = attempts.size() > 1;
  double longest_ns = 1;
  for (const Attempt* attempt : attempts) {
    longest_ns = std::max(longest_ns, attempt->cell().pass_ns * passes_for(attempt->cell()));
  }
  // Three turns give a round a median, unless that would eat the budget.
  const double fewest = longest_ns < 2 * round_ns ? 3 : 1;
  const auto turns = static_cast<int>(
      std::clamp(round_ns / longest_ns, fewest, paired ? most_turns_paired : most_turns_alone));
  for (int turn = 0; turn < turns; ++turn) {
    std::ranges::shuffle(attempts, random);
    for (Attempt* attempt : attempts) {
      if (!attempt->is_ready()) continue;
      const MatrixCell& cell = attempt->cell();
      attempt->take_turn(
          {.passes = passes_for(cell), .lead_in = paired && cell.pass_ns < lead_in_below_ns});
      if (paired) attempt->pause();
    }
  }
}

}  // namespace

std::vector<std::optional<Failure>> run_round(const Rig& rig, const Case& test,
                                              std::span<MatrixCell* const> cells,
                                              std::mt19937& random) {
  std::vector<MatrixCell*> order(cells.begin(), cells.end());
  std::ranges::shuffle(order, random);
  // The first round times the build and the transfers, so its workers start one after another.
  const bool one_by_one = order.front()->result.attempts == 0;
  std::deque<Attempt> owned;
  std::vector<Attempt*> attempts;
  const auto wait_for = [&](Attempt& attempt) {
    if (attempt.reach_check() && cells.size() > 1) attempt.pause();
  };
  for (MatrixCell* cell : order) {
    attempts.push_back(&owned.emplace_back(rig, test, *cell));
    if (one_by_one) wait_for(owned.back());
  }
  for (Attempt& attempt : owned) {
    if (!one_by_one) wait_for(attempt);
  }

  take_turns(attempts, random);

  for (Attempt& attempt : owned) attempt.release();
  std::vector<std::optional<Failure>> failures(cells.size());
  for (Attempt& attempt : owned) {
    failures[std::ranges::find(cells, &attempt.cell()) - cells.begin()] = attempt.finish();
  }
  return failures;
}

std::uint64_t host_bytes(const MatrixCell& cell) {
  constexpr std::uint64_t driver_bytes = 256 << 20;
  // Staging or outputs, the reference, and on a CPU the buffers themselves.
  return driver_bytes + cell.device_bytes * (cell.facts.type == "cpu" ? 3 : 2);
}

bool fit_together(std::span<MatrixCell* const> cells, std::uint64_t host_memory) {
  std::uint64_t on_host = 0;
  std::map<std::pair<std::string, int>, std::uint64_t> on_device;
  for (const MatrixCell* cell : cells) {
    on_host += host_bytes(*cell);
    const Device& device = cell->lane->target->device;
    const std::uint64_t taken = on_device[{device.hardware, device.index}] += cell->device_bytes;
    if (device.type != "cpu" && taken > cell->facts.global_memory / 5 * 4) return false;
  }
  return on_host <= host_memory;
}

}  // namespace clbench
