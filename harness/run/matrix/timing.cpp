#include "harness/run/matrix/timing.hpp"

#include <algorithm>
#include <limits>

#include "support/hash.hpp"
#include "support/stopwatch.hpp"

namespace clbench::matrix {
namespace {

/// Judged on the fastest samples, which noise has touched least.
bool events_are_true(const std::vector<std::vector<protocol::PassTime>>& rounds,
                     std::size_t steps) {
  // Less than it takes to read a clock. PoCL truly fills a small buffer in 45 ns.
  constexpr double shortest_command_ns = 10;
  constexpr double longest_submission_ns = 1e6;
  constexpr double drift = 1.25;
  double event_ns = std::numeric_limits<double>::infinity();
  double host_ns = event_ns;
  for (const auto& round : rounds) {
    for (const protocol::PassTime& sample : round) {
      event_ns = std::min(event_ns, sample.event_ns);
      host_ns = std::min(host_ns, sample.host_ns);
    }
  }
  const auto commands = static_cast<double>(steps);
  const double unexplained_ns = host_ns - event_ns;
  return event_ns >= shortest_command_ns * commands && event_ns <= host_ns * drift &&
         unexplained_ns <= std::max(event_ns, longest_submission_ns * commands);
}

}  // namespace

Timing timing_from(const std::vector<std::vector<protocol::PassTime>>& rounds, std::size_t steps) {
  Timing timing{.clock = events_are_true(rounds, steps) ? Clock::event : Clock::host};
  for (const auto& round : rounds) {
    RoundSamples& times = timing.rounds.emplace_back();
    for (const protocol::PassTime& sample : round) {
      const bool by_events = timing.clock == Clock::event;
      times.push_back(static_cast<float>(by_events ? sample.event_ns : sample.host_ns));
      timing.other_clock.push_back(
          static_cast<float>(by_events ? sample.host_ns : sample.event_ns));
    }
  }
  return timing;
}

double yardstick_ns() {
  // Stored figures are compared across releases, so neither the work nor its size may change.
  const std::string block(std::size_t{1} << 20, 'y');
  double least = std::numeric_limits<double>::infinity();
  for (int repeat = 0; repeat < 4; ++repeat) {
    const Stopwatch hashing;
    const volatile std::uint64_t digest [[maybe_unused]] = hash64(block);
    least = std::min(least, hashing.elapsed_ns());
  }
  return least;
}

}  // namespace clbench::matrix
