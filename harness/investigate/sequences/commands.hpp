#pragma once

// Puts commands into queues, in an order that leaves no doubt about any byte.

#include "harness/investigate/sequences/generator.hpp"

namespace clbench::sequences {

Object create_queue(Generator& generator);
Object some_queue(Generator& generator);
bool is_in_order(const Generator& generator, Object queue);

/// Returns the user events that have not been set.
std::vector<Object> unset_user_events(const Generator& generator);

/// Enqueues a command after all that share memory with it. It chooses the queue, whether it blocks,
/// its event, and what else it waits for. A function that has a form for command buffers may be
/// recorded instead, and the step is then abandoned.
void enqueue(Generator& generator, Function function, Args args);

/// Has the host wait for the command, unless a user event holds it. Returns whether it is done.
bool wait_for(Generator& generator, model::CommandId command);

/// Adds a marker after everything in the queue, and returns its event.
Object add_marker(Generator& generator, Object queue);

}  // namespace clbench::sequences
