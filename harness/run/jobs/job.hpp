#pragma once

#include <cstdint>
#include <string>
#include <variant>

#include "plans/case.hpp"

namespace clbench::jobs {

/// Something to run, with all that a scheduler may know of it. None needs to ask for its kind.
struct Job {
  std::variant<Plan, ApiProbe, Command, trace::Trace, TimedTraces> payload;
  std::string fingerprint;
  bool timed = false;
  bool takes_turns = false;     ///< it can stay alive, and be timed in turns with others
  bool shares_process = false;  ///< it can run in a batch
  Clock clock = Clock::event;   ///< `event` stands for `host` too, where events are not true
  Work work;
  std::size_t steps = 1;  ///< the commands that a pass enqueues
  std::uint64_t device_bytes = 0;
  std::uint64_t host_bytes = 0;         ///< the most that it is expected to need
  std::string cache_key;                ///< empty to start from an empty kernel cache every time
  std::size_t max_work_group_size = 0;  ///< that it was planned for
  bool replays_calls = false;           ///< it makes a whole program's calls, its builds among them
  bool times_only_parts = false;        ///< its own time is not wanted
  Sampling sampling = Sampling::repeated;
};

/// Returns what `planner` makes of the device, held to the device's limits and to `memory_limit`
/// bytes of the host's memory, where 0 is no limit. Throws InputError as the planner does.
std::variant<Job, Skip> job_for(const Planner& planner, const DeviceFacts& device,
                                std::uint64_t memory_limit = 0);

/// Makes the job run once and be checked, and no more.
void drop_timing(Job& job);

}  // namespace clbench::jobs
