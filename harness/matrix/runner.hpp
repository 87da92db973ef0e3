#pragma once

#include <functional>

#include "harness/matrix/rig.hpp"
#include "harness/matrix/schedule.hpp"

namespace clbench {

/// Is given each case's results as it finishes, by one thread at a time.
using ResultSink = std::function<void(const std::vector<Result>&)>;

/// Runs what needs no timing on `jobs` threads, and then what does, with nothing beside it.
void run_schedule(const Rig& rig, const Schedule& schedule, const ResultSink& sink);

}  // namespace clbench
