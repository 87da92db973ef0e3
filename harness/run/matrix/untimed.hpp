#pragma once

#include <list>

#include "harness/run/matrix/scheduler.hpp"

namespace clbench::matrix {

/// For the estimate, in first rounds of a timed cell.
inline constexpr double untimed_effort = 0.3;

/// Runs cells that need no timing, in batches that share a process and on `jobs` threads. A cell
/// that does not pass there runs again with the host to itself, and only that can blame it.
void run_untimed(Scheduler& scheduler, std::list<MatrixCell> cells);

}  // namespace clbench::matrix
