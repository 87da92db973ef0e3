#pragma once

// The sums over atoms, on the host. Lengths here are in grid steps from the grid's origin.

#include "plans/scalar.hpp"
#include "workloads/afm/setup.hpp"

namespace clbench::workloads::afm {

/// What a node should hold, and how far rounding can take each part of it.
struct NodeValue {
  std::array<double, 4> value{};  ///< Fx, Fy, Fz and E
  double force_tolerance = 0;
  double energy_tolerance = 0;

  double tolerance(std::size_t part) const { return part < 3 ? force_tolerance : energy_tolerance; }
};

/// An atom, or one of its images, as the probe meets it.
struct Source {
  Vector position{};  ///< rounded as the device gets it
  double charge = 0;  ///< the energy of a unit charge one step away
  double squared_contact = 0;
  double depth = 0;
};

/// The inputs of the sums, which the device and the host share.
struct Pairs {
  Pairs(const Setup& setup, Scalar precision);

  Scalar type;
  double step;
  double softening;             ///< added to each squared distance
  bool damped;                  ///< dispersion in place of Lennard-Jones
  std::vector<Source> sources;  ///< the atoms themselves come first
  std::vector<TipCharge> charges;

  NodeValue sum_at(const Counts& node) const;
};

/// `point` in steps from the origin, rounded to `type`.
Vector in_steps(const Vector& point, const Vector& origin, double step, Scalar type);

/// The nodes so near an atom that Lennard-Jones may overflow a float there, in rising order.
std::vector<std::size_t> overflowing_nodes(const Pairs& pairs, const Grid& grid);

}  // namespace clbench::workloads::afm
