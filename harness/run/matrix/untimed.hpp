#pragma once

#include <list>

#include "harness/run/matrix/scheduler.hpp"

namespace clbench::matrix {

/// The progress estimate counts an untimed cell as this share of a timed cell's first round.
inline constexpr double untimed_effort = 0.3;

/// Runs cells that need no timing, in batches that share a process and on `jobs` threads. A cell
/// that does not pass there runs again with the host to itself. If it then passes, batch_blame.hpp
/// decides who is blamed. With a `pool`, the batches run in its warm workers, whose exits the
/// caller must check.
void run_untimed(Scheduler& scheduler, std::list<MatrixCell> cells, jobs::WorkerPool* pool);

}  // namespace clbench::matrix
