#pragma once

#include "harness/investigate/shrink/reducer.hpp"
#include "harness/run/supervisor/supervisor.hpp"
#include "plans/plan.hpp"
#include "support/stopwatch.hpp"

namespace clbench::shrink {

/// Its message is the end of what C-Vise printed.
struct CviseFailed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Lets C-Vise work on the best source for at most `limit`. Its test script only passes each
/// candidate to the reducer. A `brief` run has only the passes that ours lack. It does nothing if
/// C-Vise is not installed.
void run_cvise(supervisor::Supervisor& supervisor, Reducer<Plan>& reducer, Seconds limit,
               bool brief);

}  // namespace clbench::shrink
