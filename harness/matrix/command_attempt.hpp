#pragma once

#include "harness/matrix/cell.hpp"
#include "harness/matrix/rig.hpp"

namespace clbench {

/// Fills in what a cell needs to know of its command.
void adopt_command(MatrixCell& cell, const CommandSettings& command);

/// Runs a user's program once under the cell's driver. If there is no failure, the cell gets its
/// wall time and the benchmarks that it reported.
std::optional<Failure> attempt_command(const Rig& rig, const CommandSettings& command,
                                       MatrixCell& cell);

}  // namespace clbench
