#include "workloads/afm/pairs.hpp"

#include <algorithm>
#include <cmath>

#include "workloads/real.hpp"

namespace clbench::workloads::afm {
namespace {

// The most ULPs that a term can be off. A squared distance is within 2.5, and OpenCL allows a
// division 2.5 more and a square root 3.
/// The seventh power of a reciprocal that is within 7.5, and the products around it.
constexpr double lennard_jones_ulps = 60;
/// The square of a reciprocal of w^3, where w is within 5.5, and the factor in w^2.
constexpr double dispersion_ulps = 60;
constexpr double coulomb_energy_ulps = 9;
constexpr double coulomb_force_ulps = 18;

/// One atom's part of a node. The errors are in ULPs.
struct PairTerm {
  std::array<double, 4> value{};
  double force_error = 0;
  double energy_error = 0;

  void add(const Vector& d, double force_over_distance, double energy) {
    for (std::size_t axis = 0; axis < 3; ++axis) value[axis] += force_over_distance * d[axis];
    value[3] += energy;
  }
};

double squared(const Vector& d) { return d[0] * d[0] + d[1] * d[1] + d[2] * d[2]; }

double longest_part(const Vector& d) {
  return std::max({std::abs(d[0]), std::abs(d[1]), std::abs(d[2])});
}

void add_lennard_jones(PairTerm& term, const Vector& d, const Source& source, double softening) {
  const double inverse = 1 / (squared(d) + softening);
  const double ratio = source.squared_contact * inverse;
  const double v = ratio * ratio * ratio;
  const double slope = 12 * source.depth * inverse;
  term.add(d, slope * (v * v - v), source.depth * (v * v - 2 * v));
  term.force_error += lennard_jones_ulps * slope * (v * v + v) * longest_part(d);
  term.energy_error += lennard_jones_ulps * source.depth * (v * v + 2 * v);
}

void add_dispersion(PairTerm& term, const Vector& d, const Source& source) {
  const double w = squared(d) / source.squared_contact;
  const double b = std::max(0.0, 1 - w);
  const double e = 1 / (w * w * w + b * b / 2);
  const double energy = -2 * source.depth * e;
  const double slope = energy * e / source.squared_contact;
  term.add(d, slope * (6 * w * w - 2 * b), energy);
  term.force_error += dispersion_ulps * -slope * (6 * w * w + 2 * b) * longest_part(d);
  term.energy_error += dispersion_ulps * -energy;
}

void add_coulomb(PairTerm& term, const Vector& d, double charges, double offset, double softening) {
  const Vector displaced{d[0], d[1], d[2] + offset};
  const double reach = 1 / std::sqrt(squared(displaced) + softening);
  const double energy = charges * reach;
  term.add(displaced, energy * reach * reach, energy);
  // The rounding of d[2] counts for more where the offset cancels it.
  const double cancelling = std::abs(offset) * reach;
  term.force_error += (coulomb_force_ulps + 2 * cancelling) * std::abs(energy) * reach;
  term.energy_error += (coulomb_energy_ulps + cancelling) * std::abs(energy);
}

}  // namespace

Vector in_steps(const Vector& point, const Vector& origin, double step, Scalar type) {
  Vector steps{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    steps[axis] = rounded_to(type, (point[axis] - origin[axis]) / step);
  }
  return steps;
}

Pairs::Pairs(const Setup& setup, Scalar precision)
    : type(precision),
      step(setup.grid.step),
      softening(1e-6 / (step * step)),
      damped(setup.model == Model::fdbm) {
  const auto add_atoms = [&](const Vector& shift) {
    const Vector& origin = setup.grid.origin;
    const Vector moved{origin[0] - shift[0], origin[1] - shift[1], origin[2] - shift[2]};
    for (const Atom& atom : setup.atoms) {
      const double contact = (atom.element.radius + setup.probe.radius) / step;
      sources.push_back(
          {in_steps(atom.position, moved, step, type), coulomb_constant * atom.charge / step,
           contact * contact,
           setup.van_der_waals ? std::sqrt(atom.element.depth * setup.probe.depth) : 0});
    }
  };
  add_atoms({});
  std::ranges::for_each(setup.images, add_atoms);
  for (const TipCharge& charge : setup.charges) {
    charges.push_back({rounded_to(type, charge.offset / step), charge.charge});
  }
}

NodeValue Pairs::sum_at(const Counts& node) const {
  PairTerm sum;
  for (const Source& source : sources) {
    Vector d{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      d[axis] = static_cast<double>(node[axis]) - source.position[axis];
    }
    PairTerm term;
    damped ? add_dispersion(term, d, source) : add_lennard_jones(term, d, source, softening);
    for (const TipCharge& charge : charges) {
      add_coulomb(term, d, source.charge * charge.charge, charge.offset, softening);
    }
    for (std::size_t part = 0; part < 4; ++part) sum.value[part] += term.value[part];
    // Every kernel adds the atoms in this order, in at most two roundings of half an ULP each.
    sum.force_error += term.force_error + longest_part({sum.value[0], sum.value[1], sum.value[2]});
    sum.energy_error += term.energy_error + std::abs(sum.value[3]);
  }
  // A far atom's high powers may underflow.
  const double ulp = ulp_of(type);
  return {{sum.value[0] / step, sum.value[1] / step, sum.value[2] / step, sum.value[3]},
          ulp * (sum.force_error / step + ulp),
          ulp * (sum.energy_error + ulp)};
}

std::vector<std::size_t> overflowing_nodes(const Pairs& pairs, const Grid& grid) {
  if (pairs.type != Scalar::f32 || pairs.damped) return {};
  // At this many angstroms along an axis, the largest intermediate value is still below 1e34.
  const double reach = 0.02 / grid.step;
  std::vector<std::size_t> nodes;
  for (const Source& source : pairs.sources) {
    Counts first{};
    Counts end{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto on_grid = [&](double index) {
        return static_cast<std::size_t>(std::clamp(index, 0.0, static_cast<double>(grid.n[axis])));
      };
      first[axis] = on_grid(std::ceil(source.position[axis] - reach));
      end[axis] = on_grid(std::floor(source.position[axis] + reach) + 1);
    }
    for (std::size_t i = first[0]; i < end[0]; ++i) {
      for (std::size_t j = first[1]; j < end[1]; ++j) {
        for (std::size_t k = first[2]; k < end[2]; ++k) {
          nodes.push_back((i * grid.n[1] + j) * grid.n[2] + k);
        }
      }
    }
  }
  std::ranges::sort(nodes);
  return nodes;
}

}  // namespace clbench::workloads::afm
