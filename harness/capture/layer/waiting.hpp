#pragma once

#include <span>
#include "harness/capture/layer/dispatch.hpp"

namespace clbench::layer {

/// The state of the least advanced of the commands: CL_COMPLETE, above it, or an error below.
cl_int progress_of(std::span<const cl_event> events);

/// Whether waiting for a command could be waiting for the program itself.
bool may_wait_for_program();

/// Waits for commands that have been flushed, but never for long if it `may_wait_for_program`, or
/// if the driver runs the program's own functions, which may need a lock that this thread holds.
void wait_if_safe(std::span<const cl_event> events);

}  // namespace clbench::layer
