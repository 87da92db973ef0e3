#include "workloads/propagate/reference.hpp"

#include <algorithm>
#include <kissfft/kissfft.hh>
#include <numbers>

namespace clbench::workloads::xray {
namespace {

void filter_rows(std::vector<Complex>& quadrant, const std::vector<Complex>& factors) {
  const std::size_t n = factors.size();
  const kissfft<double> forward(n, false);
  const kissfft<double> inverse(n, true);
  std::vector<Complex> line(n);
  std::vector<Complex> spectrum(n);
  for (std::size_t first = 0; first < quadrant.size(); first += n / 2) {
    const auto row = std::span(quadrant).subspan(first, n / 2);
    // A uniform row has only frequency 0, whose factor is 1.
    if (std::equal(row.begin() + 1, row.end(), row.begin())) continue;
    std::ranges::reverse_copy(row, std::ranges::copy(row, line.begin()).out);
    forward.transform(line.data(), spectrum.data());
    for (std::size_t i = 0; i < n; ++i) spectrum[i] *= factors[i] / static_cast<double>(n);
    inverse.transform(spectrum.data(), line.data());
    std::copy_n(line.begin(), row.size(), row.begin());
  }
}

void transpose_square(std::vector<Complex>& square, std::size_t side) {
  for (std::size_t row = 0; row < side; ++row) {
    for (std::size_t column = 0; column < row; ++column) {
      std::swap(square[row * side + column], square[column * side + row]);
    }
  }
}

}  // namespace

std::vector<Complex> transmitted(const Experiment& experiment, const Optics& optics) {
  const std::size_t half = experiment.n / 2;
  const Complex exponent(-optics.attenuation, -optics.phase_lag);
  const double squared_radius = experiment.squared_radius();
  std::vector<Complex> wave(half * half, 1);
  for (std::size_t row = 0; row < half; ++row) {
    for (std::size_t column = 0; column < half; ++column) {
      const double x = static_cast<double>(half - column) - 0.5;
      const double y = static_cast<double>(half - row) - 0.5;
      const double radicand = squared_radius - (x * x + y * y);
      if (radicand > 0) wave[row * half + column] = std::exp(exponent * std::sqrt(radicand));
    }
  }
  return wave;
}

std::vector<Complex> fresnel_factors(std::size_t n, const Optics& optics) {
  std::vector<Complex> factors(n);
  for (std::size_t i = 0; i < n; ++i) {
    const std::int64_t frequency = signed_index(i, n);
    const std::int64_t squared = frequency * frequency;
    const double half_turns =
        static_cast<double>(static_cast<std::int64_t>(optics.chirp * squared)) * 0x1p-63;
    factors[i] = std::polar(std::exp(-optics.damping * static_cast<double>(squared)),
                            -std::numbers::pi * half_turns);
  }
  return factors;
}

void propagate(std::vector<Complex>& quadrant, std::size_t n, const Optics& optics) {
  const std::vector<Complex> factors = fresnel_factors(n, optics);
  for (int axis = 0; axis < 2; ++axis) {
    filter_rows(quadrant, factors);
    transpose_square(quadrant, n / 2);
  }
}

std::vector<double> intensity_of(const Experiment& experiment) {
  std::vector<double> intensity(experiment.n * experiment.n / 4);
  for (const Energy& energy : experiment.energies) {
    const Optics optics = optics_of(experiment, energy);
    std::vector<Complex> wave = transmitted(experiment, optics);
    if (experiment.distance > 0) propagate(wave, experiment.n, optics);
    for (std::size_t i = 0; i < wave.size(); ++i)
      intensity[i] += energy.weight * std::norm(wave[i]);
  }
  return intensity;
}

}  // namespace clbench::workloads::xray
