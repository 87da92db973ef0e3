#include "workloads/afm/correlation.hpp"

#include <algorithm>
#include <numbers>

#include "workloads/fft/host_fft.hpp"
#include "workloads/real.hpp"

namespace clbench::workloads::afm {
namespace {

/// An array for the transforms, from `value(position)`. A tip's positions are signed offsets.
template <class Function>
std::vector<Complex> tabulated(const Grid& grid, bool of_tip, Function value) {
  std::vector<Complex> array(grid.nodes());
  for (std::size_t node = 0; node < array.size(); ++node) {
    const Counts index = grid.indices(node);
    Vector position{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      position[axis] =
          of_tip ? signed_index(index[axis], grid.n[axis]) : static_cast<double>(index[axis]);
    }
    array[node] = value(position);
  }
  return array;
}

double squared_distance(const Vector& a, const double* b) {
  const double x = a[0] - b[0];
  const double y = a[1] - b[1];
  const double z = a[2] - b[2];
  return x * x + y * y + z * z;
}

double euclidean_norm(const std::vector<Complex>& array) {
  double sum = 0;
  for (const Complex& value : array) sum += std::norm(value);
  return std::sqrt(sum);
}

/// `scale` times the sum over u of tip(u) sample(r + u), with the transforms' share of the error.
Correlation correlated(const Grid& grid, std::vector<Complex> tip, std::vector<Complex> sample,
                       double scale, Scalar type) {
  // No value, and so no rounding's effect, exceeds the product of the norms. A pass rounds about
  // as often as its radix, and the roundings of the three transforms add in quadrature.
  double roundings = 1;
  for (const std::size_t n : grid.n) {
    for (const std::size_t radix : fft_radices(n)) roundings += 3 * static_cast<double>(radix);
  }
  Correlation result{.floor = ulp_of(type) * std::sqrt(roundings) * scale * euclidean_norm(tip) *
                              euclidean_norm(sample)};
  result.floor += ulp_of(type) * ulp_of(type);  // for what underflows

  const std::vector<std::size_t> shape(grid.n.begin(), grid.n.end());
  host_fft(tip, shape, Direction::forward);
  host_fft(sample, shape, Direction::forward);
  for (std::size_t i = 0; i < sample.size(); ++i) sample[i] *= std::conj(tip[i]);
  host_fft(sample, shape, Direction::inverse);
  result.energy.reserve(sample.size());
  for (const Complex& value : sample) {
    result.energy.push_back(value.real() * scale / static_cast<double>(sample.size()));
  }
  return result;
}

double cell_volume(const Grid& grid) { return grid.step * grid.step * grid.step; }

Peak peak_of(const Cloud& cloud, const Vector& origin, const Setup& setup, Scalar type) {
  const Vector centre = in_steps(cloud.centre, origin, setup.grid.step, type);
  const double decay = setup.overlap.decay;
  return {centre[0], centre[1], centre[2],
          cloud.electrons * decay * decay * decay / (8 * std::numbers::pi)};
}

}  // namespace

NodeValue Correlation::at(const Grid& grid, std::size_t node) const {
  const auto error = [&](std::size_t at) { return floor + share * std::abs(energy[at]); };
  NodeValue result{.value = {0, 0, 0, energy[node]}, .energy_tolerance = error(node)};
  const Counts index = grid.indices(node);
  const Counts strides{grid.n[1] * grid.n[2], grid.n[2], 1};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::size_t n = grid.n[axis];
    const std::size_t start = node - index[axis] * strides[axis];
    const std::size_t before = start + (index[axis] + n - 1) % n * strides[axis];
    const std::size_t after = start + (index[axis] + 1) % n * strides[axis];
    result.value[axis] = (energy[before] - energy[after]) / (2 * grid.step);
    result.force_tolerance =
        std::max(result.force_tolerance, (error(before) + error(after)) / (2 * grid.step));
  }
  return result;
}

double potential_softening(const Grid& grid) { return 1 / (grid.step * grid.step); }

Multipole scaled_multipole(const Setup& setup) {
  const Multipole& tip = setup.multipole;
  double norm = setup.model == Model::fdbm ? -1 : 1;
  for (const std::size_t n : setup.grid.n) {
    double sum = 0;
    for (std::size_t i = 0; i < n; ++i) {
      const double u = signed_index(i, n) * setup.grid.step / tip.sigma;
      sum += std::exp(-u * u / 2);
    }
    norm *= sum * setup.grid.step;
  }
  return {tip.s / norm, tip.pz / norm, tip.dz2 / norm, tip.sigma};
}

std::vector<Peak> sample_peaks(const Setup& setup, Scalar type) {
  std::vector<Peak> peaks;
  for (const Atom& atom : setup.atoms) {
    const Cloud cloud{atom.position, static_cast<double>(atom.element.valence)};
    peaks.push_back(peak_of(cloud, setup.grid.origin, setup, type));
  }
  return peaks;
}

std::vector<Peak> tip_peaks(const Setup& setup, Scalar type) {
  std::vector<Peak> peaks;
  for (const Cloud& cloud : setup.overlap.tip) peaks.push_back(peak_of(cloud, {}, setup, type));
  return peaks;
}

Correlation electrostatic_energy(const Setup& setup, const Pairs& pairs) {
  const Grid& grid = setup.grid;
  const double softening = potential_softening(grid);
  double largest_potential = 0;
  double potential_ulps = 0;
  auto potential = tabulated(grid, false, [&](const Vector& position) {
    double sum = 0;
    double ulps = 0;
    for (const Source& source : std::span(pairs.sources).first(setup.atoms.size())) {
      const double term =
          source.charge / std::sqrt(squared_distance(position, source.position.data()) + softening);
      sum += term;
      // rsqrt is within 2 ULPs, its argument's effect 1.25, and the product 1.
      ulps += 4.25 * std::abs(term) + std::abs(sum) / 2;
    }
    largest_potential = std::max(largest_potential, std::abs(sum));
    potential_ulps = std::max(potential_ulps, ulps);
    return sum;
  });

  const Multipole tip = scaled_multipole(setup);
  double total_charge = 0;
  double charge_ulps = 0;
  auto density = tabulated(grid, true, [&](const Vector& offset) {
    const double z = offset[2] * grid.step / tip.sigma;
    const double r2 =
        squared_distance(offset, Vector{}.data()) * std::pow(grid.step / tip.sigma, 2);
    const double gaussian = std::exp(-r2 / 2);
    const double value = gaussian * (tip.s + tip.pz * z + tip.dz2 * (3 * z * z - r2) / 4);
    const double terms = std::abs(tip.s) + std::abs(tip.pz * z) + std::abs(tip.dz2) * r2 / 2;
    total_charge += std::abs(value);
    // The exponent is within 3.5 ULPs of itself; exp and the polynomial add 9.
    charge_ulps += gaussian * terms * (1.75 * r2 + 9);
    return value;
  });

  Correlation result =
      correlated(grid, std::move(density), std::move(potential), cell_volume(grid), pairs.type);
  result.floor += ulp_of(pairs.type) * cell_volume(grid) *
                  (total_charge * potential_ulps + charge_ulps * largest_potential);
  return result;
}

Correlation pauli_energy(const Setup& setup, Scalar type) {
  const Overlap& overlap = setup.overlap;
  const double decay = overlap.decay * setup.grid.step;
  const double exponent = rounded_to(type, overlap.exponent);
  const auto density = [&](const std::vector<Peak>& peaks, bool of_tip) {
    return tabulated(setup.grid, of_tip, [&](const Vector& position) {
      double sum = 0;
      for (const Peak& peak : peaks) {
        sum += peak[3] * std::exp(-decay * std::sqrt(squared_distance(position, peak.data())));
      }
      return std::pow(sum, exponent);
    });
  };
  Correlation result = correlated(setup.grid, density(tip_peaks(setup, type), true),
                                  density(sample_peaks(setup, type), false),
                                  overlap.factor * cell_volume(setup.grid), type);
  // Every term is positive, so the densities' errors stay a share of the energy. An exponent x is
  // within 5.25 x ULPs; beyond x = 8 over both clouds, the floor covers what that does. pow
  // adds 16.
  const auto clouds = static_cast<double>(setup.atoms.size() + overlap.tip.size());
  result.share = ulp_of(type) * (exponent * (5.25 * 8 + 2 * 4 + clouds / 2) + 2 * 16);
  // On a grid far from the sample, that floor is itself tiny and the densities may underflow.
  result.floor += ulp_of(type) * overlap.factor / 100;
  return result;
}

}  // namespace clbench::workloads::afm
