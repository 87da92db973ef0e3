#pragma once

#include <string>
#include <vector>

#include "harness/judge/setup/facts.hpp"
#include "harness/run/supervisor/supervisor.hpp"
#include "support/stopwatch.hpp"

namespace clbench::setup {

/// Runs the user's program once, with no input, and stops it at `limit`. If several of its
/// processes call OpenCL, the result is about the last. Throws InputError if there is no such
/// program. `settings` are added to its environment.
ProgramRun observe_program(supervisor::Supervisor& supervisor,
                           const std::vector<std::string>& command, Seconds limit,
                           Properties settings = {});

}  // namespace clbench::setup
