#pragma once

#include "harness/investigate/shrink/reducer.hpp"

namespace clbench::shrink {

/// With the end of what it printed.
struct CviseFailed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Lets C-Vise work on the best source for at most `limit`. Its test script only passes each
/// candidate to the reducer's warm judges. A `brief` run has only the passes that ours lack.
void run_cvise(supervisor::Supervisor& supervisor, Reducer& reducer, Seconds limit, bool brief);

}  // namespace clbench::shrink
