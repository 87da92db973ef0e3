#pragma once

#include <vector>

#include "harness/run/protocol/protocol.hpp"

namespace clbench::matrix {

/// The rounds by the device's events if those agree with the host's clock, and else by the host's.
/// `steps` is how many commands a pass enqueues.
Timing timing_from(const std::vector<std::vector<protocol::PassTime>>& rounds, std::size_t steps);

/// The time of a fixed piece of host work, now. No driver can change it, but a slow night does.
double yardstick_ns();

}  // namespace clbench::matrix
