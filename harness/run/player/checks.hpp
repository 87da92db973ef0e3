#pragma once

// The checks that look at the player's own memory and callbacks. Each throws Ending if it fails.

#include "harness/judge/model/state.hpp"
#include "harness/run/player/callbacks.hpp"
#include "harness/run/player/target.hpp"

namespace clbench::player {

/// The host finds the bytes that a read or a map should have given it, and no others changed.
void check_arrival(const model::Arrival& arrival, Target& target);

/// No callback has run before its command could be complete, or while its object was in use.
void check_early_callbacks(Callbacks& callbacks, const model::State& state, std::uint64_t call);

/// The callback that a `callback` entry names runs, with the right status and in the right order.
void check_callback(const Call& entry, const model::Expectation& expected, Callbacks& callbacks);

/// A build that was given a callback calls it. Returns the error of a build that failed in the
/// background, or else 0.
std::int32_t finish_build(const Call& made, Target& target, Callbacks& callbacks);

}  // namespace clbench::player
