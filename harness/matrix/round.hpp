#pragma once

#include <random>
#include <span>

#include "harness/matrix/cell.hpp"
#include "harness/matrix/rig.hpp"

namespace clbench {

/// Runs a fresh worker for each cell, all alive together. They take their turns in random order,
/// and each is stopped outside its own, because drivers spin while they wait.
/// Returns how each cell failed, if it did, in the cells' order.
std::vector<std::optional<Failure>> run_round(const Rig& rig, const Case& test,
                                              std::span<MatrixCell* const> cells,
                                              std::mt19937& random);

/// Whether workers for these cells fit in the host's memory, and in each device's, all at once.
bool fit_together(std::span<MatrixCell* const> cells, std::uint64_t host_memory);

/// The most host memory that a worker for the cell is expected to need.
std::uint64_t host_bytes(const MatrixCell& cell);

}  // namespace clbench
