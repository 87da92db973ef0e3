#include "harness/run/player/timeline.hpp"

#include <algorithm>

namespace clbench::player {
namespace {

/// Device clocks can count from 1970, which is too much for a double.
double ns_between(std::uint64_t earlier, std::uint64_t later) {
  return static_cast<double>(static_cast<std::int64_t>(later - earlier));
}

}  // namespace

bool are_true(std::span<const EventTimes> events) {
  constexpr double shortest_ns = 100;
  constexpr double slack = 1.25;
  if (events.size() < 2) return false;
  const EventTimes& first = events.front();
  const EventTimes& last = events.back();
  const double counted_ns = ns_between(first.queued, last.end);
  return std::ranges::all_of(events,
                             [&](const EventTimes& event) {
                               return event.queued <= event.start &&
                                      ns_between(event.start, event.end) >= shortest_ns;
                             }) &&
         counted_ns * slack >= last.enqueued.begin_ns - first.enqueued.end_ns &&
         counted_ns <= slack * (last.complete_ns - first.enqueued.begin_ns);
}

std::vector<CommandSpan> on_host_clock(std::span<const EventTimes> events) {
  if (events.empty()) return {};
  // The shortest call fixes the clocks' offset best. Each call then corrects it for their drift.
  const EventTimes& shortest = *std::ranges::min_element(
      events, {}, [](const EventTimes& event) { return event.enqueued.length_ns(); });
  double offset_ns = shortest.enqueued.begin_ns;
  std::vector<CommandSpan> spans;
  spans.reserve(events.size());
  for (const EventTimes& event : events) {
    const double queued_ns = ns_between(shortest.queued, event.queued);
    const double start_ns = ns_between(shortest.queued, event.start);
    const double end_ns = ns_between(shortest.queued, event.end);
    offset_ns = std::min(offset_ns,
                         std::min(event.enqueued.end_ns - queued_ns, event.complete_ns - end_ns));
    offset_ns = std::max(offset_ns, event.enqueued.begin_ns - queued_ns);
    const double begin_ns =
        std::clamp(start_ns + offset_ns, event.enqueued.begin_ns, event.complete_ns);
    spans.push_back(
        {event.position, {begin_ns, std::clamp(end_ns + offset_ns, begin_ns, event.complete_ns)}});
  }
  return spans;
}

}  // namespace clbench::player
