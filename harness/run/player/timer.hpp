#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "harness/judge/model/state.hpp"
#include "harness/run/player/target.hpp"
#include "harness/run/player/timeline.hpp"
#include "support/stopwatch.hpp"

namespace clbench::player {

/// Makes each queue that the trace creates keep the times of its commands.
void enable_profiling(trace::Trace& trace);

/// Whether most of what the host read is unlike what the recorded program read. Rounding does not
/// make it so, but a kernel that did not run does.
bool is_grossly_different(std::span<const std::uint8_t> recorded,
                          std::span<const std::uint8_t> found);

/// Times the calls that a player makes for the program, and the commands that those enqueue. What
/// the player does between them is not timed. A method throws Ending if a command has failed.
class Timer {
 public:
  /// With `is_serial`, each command is waited for at once and timed by the host's clock. Otherwise
  /// commands overlap as they did in the program, and their events time them. If it `checks`,
  /// what each read gives is compared with the recording.
  Timer(const trace::Trace& trace, bool is_serial, bool checks)
      : checks_data(checks), trace_(trace), is_serial_(is_serial) {}

  const bool checks_data;

  /// Makes the call at `position`, which the model has not begun yet.
  Word invoke(Target& target, std::size_t position, void* function, trace::Words words,
              const model::State& state);

  /// Times something that the player does in the program's place.
  template <class Work>
  auto time(std::size_t position, HostSpan::Role role, Work work) {
    const double begin_ns = clock_.elapsed_ns();
    auto result = work();
    timeline_.host.push_back({position, role, {begin_ns, clock_.elapsed_ns()}});
    return result;
  }

  /// Takes the times of the commands that are complete. Call it once the model has begun `made`.
  void collect(Target& target, const Call& made, const model::State& state);

  /// Waits for every command that no user event holds.
  void finish(Target& target, const model::State& state);

  Timeline timeline() const;
  bool events_are_true() const { return are_true(events_); }
  /// Says which reads gave other data than in the recording; empty if none did.
  std::string finding() const;

 private:
  struct Pending {
    std::size_t position = 0;
    Interval enqueued;
    Word event = 0;  ///< The timer holds a reference to it.
    model::CommandId command = 0;
  };

  void wait_serially(Target& target, const Pending& pending, double begin_ns);
  bool take_if_complete(Target& target, const Pending& pending);
  void compare_data(Target& target, const Call& call);

  const trace::Trace& trace_;
  bool is_serial_;
  Stopwatch clock_;
  Timeline timeline_;
  std::deque<Pending> pending_;
  std::vector<Pending> held_;  ///< A user event held these when they were enqueued.
  std::vector<EventTimes> events_;
  std::size_t compared_reads_ = 0;
  std::size_t different_reads_ = 0;
  std::uint64_t first_different_read_ = 0;
};

}  // namespace clbench::player
