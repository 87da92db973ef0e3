#pragma once

#include <functional>

#include "harness/worker/protocol.hpp"

namespace clbench {

/// Runs `pass` until the driver has settled, and returns its least time by the host's clock.
double warm_up(const std::function<PassTime()>& pass);

/// Times one turn through Google Benchmark.
PassTime take_turn(const std::function<PassTime()>& pass, TakeTurn turn);

}  // namespace clbench
