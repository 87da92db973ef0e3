#pragma once

#include <vector>

#include "harness/matrix/cell.hpp"
#include "harness/matrix/rig.hpp"

namespace clbench {

/// What is stored for a finished cell: its own result, with the evidence of any failure, and then
/// those of the benchmarks that its command reported.
std::vector<Result> final_results(const Rig& rig, const Case& test, MatrixCell cell);

}  // namespace clbench
