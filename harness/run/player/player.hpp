#pragma once

// Makes the calls of a trace on the driver that this process has loaded, and has the model judge
// each.

#include <functional>
#include <optional>
#include <string>

#include "plans/trace/trace.hpp"
#include "results/failure.hpp"

namespace clbench::player {

class SharedPrograms;
class Timer;

struct Played {
  /// A `skip` names the call that the target cannot make, and an `error` the program's misuse.
  std::optional<Failure> failure;
  std::string finding;       ///< for a pass: what was not replayed, or was doubtful
  trace::DeviceInfo device;  ///< for a pass: what the driver said of its device
};

/// `device` is the cl_device_id that every root device of the trace stands for. `announce` is told
/// of each call before it is made. Whatever the trace does not release is left in being, and may
/// still be at work, so the process should end without running its exit handlers. A `timer` is
/// given each call; unless it checks data, the model then predicts no bytes, and calls are not
/// announced.
Played play(const trace::Trace& trace, void* device,
            const std::function<void(const Activity&)>& announce, Timer* timer = nullptr,
            SharedPrograms* shared = nullptr);

}  // namespace clbench::player
