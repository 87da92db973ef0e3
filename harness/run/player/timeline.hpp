#pragma once

// What happened when in a timed replay. Times are by the host's clock, from the replay's start.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace clbench::player {

struct Interval {
  double begin_ns = 0;
  double end_ns = 0;

  double length_ns() const { return end_ns - begin_ns; }
};

/// A time that the host spent inside the driver on the program's behalf.
struct HostSpan {
  enum class Role : std::uint8_t {
    call,          ///< The program's call itself.
    continuation,  ///< More of that call's work, such as the rest of a build with a callback.
    wait,          ///< A wait for what the program had learned by this call.
    ending,        ///< A wait for a command that the program left running.
  };
  std::size_t position = 0;  ///< of the call in the trace
  Role role = Role::call;
  Interval time;
};

/// A time in which the device ran a kernel or a transfer.
struct CommandSpan {
  std::size_t position = 0;  ///< of the call that enqueued it
  Interval time;
};

struct Timeline {
  std::vector<HostSpan> host;  ///< These are in order, and do not overlap.
  std::vector<CommandSpan> commands;
};

/// What a command's event says by the device's clock, and what the host saw by its own.
struct EventTimes {
  std::size_t position = 0;
  Interval enqueued;       ///< the call
  double complete_ns = 0;  ///< when the host found the command complete
  std::uint64_t queued = 0;
  std::uint64_t start = 0;
  std::uint64_t end = 0;
};

/// Whether the events of commands that each take a microsecond or more are believable: they have a
/// length, and their clock keeps pace with the host's. The events are in the order of their calls.
bool are_true(std::span<const EventTimes> events);

/// Moves the events to the host's clock, by the rule that a command is queued during its call. No
/// span starts before its call, or ends after the host found it complete.
std::vector<CommandSpan> on_host_clock(std::span<const EventTimes> events);

}  // namespace clbench::player
