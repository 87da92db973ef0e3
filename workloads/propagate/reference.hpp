#pragma once

// The propagation on the host, in double precision. A centred sphere is its own mirror image in
// both axes, and propagation keeps that, so the host holds only an image's first quadrant: the
// first n/2 columns of the first n/2 rows.

#include "workloads/fft/passes.hpp"
#include "workloads/propagate/experiment.hpp"

namespace clbench::workloads::xray {

/// Where the quadrant holds a pixel of the whole image.
constexpr std::size_t quadrant_index(std::size_t row, std::size_t column, std::size_t n) {
  return std::min(row, n - 1 - row) * (n / 2) + std::min(column, n - 1 - column);
}

/// The wave as it leaves the sphere.
std::vector<Complex> transmitted(const Experiment& experiment, const Optics& optics);

/// The propagator times the mollifier along one axis, in the order of a transform's output.
std::vector<Complex> fresnel_factors(std::size_t n, const Optics& optics);

/// Carries a wave over the distance for which `optics` were made.
void propagate(std::vector<Complex>& quadrant, std::size_t n, const Optics& optics);

/// The weighted sum of the energies' intensities.
std::vector<double> intensity_of(const Experiment& experiment);

}  // namespace clbench::workloads::xray
