#pragma once

#include <span>
#include "harness/capture/layer/dispatch.hpp"

namespace clbench::layer {

/// Returns the state of the least advanced command: CL_COMPLETE, above it, or an error below it.
cl_int progress_of(std::span<const cl_event> events);

/// Whether commands are likely to be waiting for the program itself: for a user event, for a flag
/// in SVM, or for the callback that this thread is in.
bool may_wait_for_program();

/// Waits for commands that have been flushed, and returns whether they have ended. Any command can
/// depend on something that the program will do next, so every wait has a limit. The likelier such
/// a dependency is, the shorter the limit.
bool wait_if_safe(std::span<const cl_event> events);

}  // namespace clbench::layer
