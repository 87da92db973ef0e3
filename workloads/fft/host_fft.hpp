#pragma once

#include <span>

#include "workloads/fft/passes.hpp"

namespace clbench::workloads {

/// Transforms a row-major array along all its axes, unscaled, in double precision.
void host_fft(std::span<Complex> data, const std::vector<std::size_t>& shape, Direction direction);

}  // namespace clbench::workloads
