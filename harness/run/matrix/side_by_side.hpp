#pragma once

#include <list>

#include "harness/run/matrix/scheduler.hpp"

namespace clbench::matrix {

/// Takes the replays of a program's calls on CPU devices out of `untimed`, and runs each on its
/// drivers at once, since they mostly wait for compilers that use one core. A failure counts as it
/// would alone, unless the load may explain it.
void run_calls_side_by_side(Scheduler& scheduler, std::list<MatrixCell>& untimed);

}  // namespace clbench::matrix
