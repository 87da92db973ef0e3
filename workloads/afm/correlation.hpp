#pragma once

// The energies that are cross-correlations of a tip's array with a sample's, on the host.

#include "workloads/afm/pairs.hpp"

namespace clbench::workloads::afm {

/// An energy on every node. Rounding can move one by `floor` plus `share` of itself.
struct Correlation {
  std::vector<double> energy;
  double floor = 0;
  double share = 0;

  /// With its force from central differences.
  NodeValue at(const Grid& grid, std::size_t node) const;
};

/// Added to each squared distance in the sample's potential, in steps.
double potential_softening(const Grid& grid);

/// The tip's multipole, scaled by the Gaussian's norm and, where it counts electrons, their sign.
Multipole scaled_multipole(const Setup& setup);

/// A cloud's centre in steps, rounded to the device's type, and the density there.
using Peak = std::array<double, 4>;
std::vector<Peak> sample_peaks(const Setup& setup, Scalar type);
std::vector<Peak> tip_peaks(const Setup& setup, Scalar type);

Correlation electrostatic_energy(const Setup& setup, const Pairs& pairs);
Correlation pauli_energy(const Setup& setup, Scalar type);

}  // namespace clbench::workloads::afm
