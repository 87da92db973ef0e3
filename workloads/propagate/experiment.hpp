#pragma once

#include <cstdint>
#include <vector>

#include "plans/parameters.hpp"

namespace clbench::workloads::xray {

/// One energy of the beam, and the sphere's refractive index 1 - delta + i beta at it.
struct Energy {
  double kev = 0;
  double delta = 0;
  double beta = 0;
  double weight = 1;
};

/// A plane wave through a centred sphere onto a periodic image. Lengths are in metres.
struct Experiment {
  std::size_t n = 0;
  double pixel = 0;
  double radius = 0;
  double distance = 0;
  bool mollifier = true;
  std::vector<Energy> energies;

  /// In pixels.
  double squared_radius() const { return (radius / pixel) * (radius / pixel); }
};

/// What one energy comes to in pixels and frequency bins.
struct Optics {
  double attenuation = 0;   ///< of the amplitude, for each pixel of half the thickness
  double phase_lag = 0;     ///< likewise, in radians
  std::uint64_t chirp = 0;  ///< the propagator's lag at frequency 1, in units of 2^-64 turns
  double damping = 0;       ///< the mollifier is exp(-damping * frequency^2)
};

double wavelength(double kev);

/// The mollifier's full width at a tenth of its peak, in frequency bins.
double mollifier_width(const Experiment& experiment, double kev);

Optics optics_of(const Experiment& experiment, const Energy& energy);

/// Throws ParameterError for an experiment that is impossible, or too large to check.
Experiment experiment_from(const Parameters& given);

}  // namespace clbench::workloads::xray
