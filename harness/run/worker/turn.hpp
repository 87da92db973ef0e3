#pragma once

#include <functional>

#include "harness/run/protocol/protocol.hpp"

namespace clbench::worker {

/// Runs `pass` until the driver has settled, and returns its least time by the host's clock.
double warm_up(const std::function<protocol::PassTime()>& pass);

/// Times one turn through Google Benchmark.
protocol::PassTime take_turn(const std::function<protocol::PassTime()>& pass,
                             protocol::TakeTurn turn);

}  // namespace clbench::worker
