#include "harness/run/worker/timed_trace.hpp"

#include <algorithm>
#include <fstream>
#include <map>
#include <vector>

#include "harness/run/player/breakdown.hpp"
#include "harness/run/player/player.hpp"
#include "harness/run/player/timer.hpp"
#include "opencl/session.hpp"
#include "plans/trace/text.hpp"
#include "results/profile_rounds.hpp"
#include "support/error.hpp"
#include "support/json.hpp"

namespace clbench::worker {
namespace {

/// Writes the timeline as events of Chrome's trace format, one on each line, with no `pid`.
class TimelineWriter {
 public:
  TimelineWriter(const std::string& file, const trace::Trace& calls) : out_(file), calls_(calls) {}

  void write(player::Timeline timeline) {
    name_track(0, "calls");
    for (const player::HostSpan& span : timeline.host)
      write(0, player::host_entry(calls_.calls[span.position], span.role), span.position,
            span.time);
    std::ranges::sort(timeline.commands, {},
                      [](const player::CommandSpan& span) { return span.time.begin_ns; });
    for (const auto& [position, time] : timeline.commands) {
      const trace::Call& call = calls_.calls[position];
      write(track_for(call["command_queue"].object, time), player::command_entry(calls_, call),
            position, time);
    }
    if (!out_.flush()) throw InputError("cannot write the timeline to a temporary file");
  }

 private:
  struct Track {
    int id = 0;
    double busy_until_ns = 0;
  };

  /// Events of one track must not overlap, so an out-of-order queue may need several.
  int track_for(trace::Object queue, player::Interval time) {
    std::vector<Track>& tracks = tracks_[queue];
    auto track = std::ranges::find_if(
        tracks, [&](const Track& one) { return one.busy_until_ns <= time.begin_ns; });
    if (track == tracks.end()) {
      track = tracks.insert(track, {++track_count_});
      name_track(track->id, queue ? trace::name_of(queue) : "command buffers");
    }
    track->busy_until_ns = time.end_ns;
    return track->id;
  }

  void name_track(int track, const std::string& name) {
    out_ << json_text(
                {{"ph", "M"}, {"name", "thread_name"}, {"tid", track}, {"args", {{"name", name}}}})
         << '\n';
  }

  void write(int track, const ProfileEntry& entry, std::size_t position, player::Interval time) {
    out_ << json_text({{"ph", "X"},
                       {"name", entry.name},
                       {"cat", kind_name(entry.kind)},
                       {"tid", track},
                       {"ts", time.begin_ns / 1e3},
                       {"dur", time.length_ns() / 1e3},
                       {"args", {{"call", calls_.calls[position].number}}}})
         << '\n';
  }

  std::ofstream out_;
  const trace::Trace& calls_;
  std::map<trace::Object, std::vector<Track>> tracks_;
  int track_count_ = 0;
};

}  // namespace

protocol::Profiled time_trace(trace::Trace calls, const protocol::TraceTiming& timing, void* device,
                              const std::function<void(const Activity&)>& announce) {
  if (!timing.is_serial) player::enable_profiling(calls);
  player::Timer timer(calls, timing.is_serial, timing.checks_data);
  const player::Played played = player::play(calls, device, announce, &timer);
  if (played.failure) throw opencl::CaseEnded(*played.failure);
  announce({Phase::check});
  player::Timeline timeline = timer.timeline();
  protocol::Profiled profiled{player::breakdown(calls, timeline), timer.events_are_true(),
                              timer.finding()};
  if (!timing.timeline_file.empty())
    TimelineWriter(timing.timeline_file, calls).write(std::move(timeline));
  return profiled;
}

}  // namespace clbench::worker
