#include "workloads/afm/relaxation.hpp"

#include <algorithm>
#include <cmath>

namespace clbench::workloads::afm {
namespace {

/// In eV per angstrom: one step of the minimiser then moves the probe by over two angstroms.
constexpr double crashing_force = 10;

double inner(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

/// The FIRE minimiser's state, with unit mass.
struct Fire {
  static constexpr int max_steps = 128;
  static constexpr double converged = 1e-8;  ///< for the squared force

  double dt = 0.5;
  double mixing = 0.1;
  Vector velocity{};

  void step(Vector& position, const Vector& force) {
    if (inner(velocity, force) < 0) {
      *this = {.dt = std::max(0.05, dt / 2)};
    } else {
      const double turn = std::sqrt(inner(velocity, velocity) / (inner(force, force) + 1e-8));
      for (std::size_t axis = 0; axis < 3; ++axis) {
        velocity[axis] += mixing * (turn * force[axis] - velocity[axis]);
      }
      dt = std::min(0.5, 1.1 * dt);
      mixing *= 0.99;
    }
    for (std::size_t axis = 0; axis < 3; ++axis) {
      velocity[axis] += dt * force[axis];
      position[axis] += dt * velocity[axis];
    }
  }
};

}  // namespace

double length_of(const Vector& vector) { return std::sqrt(inner(vector, vector)); }

Relaxation::Relaxation(const Grid& grid, const Scan& scan, Reals field, Scalar type)
    : grid_(grid), scan_(scan), field_(field), type_(type) {}

Vector Relaxation::apex(std::size_t column, std::size_t height) const {
  const Counts index{column / scan_.n[1], column % scan_.n[1], height};
  Vector position{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double travel = scan_.step[axis] * static_cast<double>(index[axis]);
    position[axis] = scan_.first[axis] - grid_.origin[axis] + (axis < 2 ? travel : -travel);
  }
  return position;
}

Balance Relaxation::balance(const Vector& probe, const Vector& apex) const {
  const double nodes_per_angstrom = rounded_to(type_, 1 / grid_.step);
  std::array<std::array<std::size_t, 2>, 3> nodes{};
  std::array<std::array<double, 2>, 3> weights{};
  // Three interpolations, and then half an ULP of each coordinate, which a fused multiply-add
  // does not round, times a slope of up to twice the largest corner.
  double ulps = 8;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double position = rounded_to(type_, probe[axis] * nodes_per_angstrom);
    const double cell = std::floor(position);
    const auto n = static_cast<std::int64_t>(grid_.n[axis]);
    const auto below = ((std::abs(cell) < 1e9 ? static_cast<std::int64_t>(cell) : 0) % n + n) % n;
    nodes[axis] = {static_cast<std::size_t>(below), static_cast<std::size_t>((below + 1) % n)};
    weights[axis] = {1 - (position - cell), position - cell};
    ulps += std::abs(position);
  }

  Balance result;
  double largest = 0;
  for (std::size_t corner = 0; corner < 8; ++corner) {
    const Counts side{corner / 4, corner / 2 % 2, corner % 2};
    const std::size_t node =
        (nodes[0][side[0]] * grid_.n[1] + nodes[1][side[1]]) * grid_.n[2] + nodes[2][side[2]];
    const double weight = weights[0][side[0]] * weights[1][side[1]] * weights[2][side[2]];
    for (std::size_t axis = 0; axis < 3; ++axis) {
      result.sample[axis] += weight * field_[4 * node + axis];
      largest = std::max(largest, std::abs(field_[4 * node + axis]));
    }
  }

  const double radial = scan_.k_rad / newtons_per_metre;
  const double lateral = scan_.k_lat / newtons_per_metre;
  const Vector arm{probe[0] - apex[0], probe[1] - apex[1], probe[2] - apex[2]};
  const double reach = length_of(arm);
  const double tension = radial * (reach - scan_.length) / reach;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    result.net[axis] = result.sample[axis] - (tension + (axis < 2 ? lateral : 0)) * arm[axis];
  }

  // The apex is within 1.5 ULPs of its terms, and the arm's length and its uses within 12.
  const double travel = length_of(apex) + 2 * length_of(this->apex(0, 0));
  const double stiffness = radial + std::abs(tension) + lateral;
  const double ulp = ulp_of(type_);
  result.sample_tolerance = ulp * (ulps * largest + ulp);
  result.net_tolerance = 2 * result.sample_tolerance +
                         ulp * stiffness * (1.5 * travel + 12 * std::max(reach, scan_.length));
  return result;
}

std::vector<Settled> Relaxation::descend(std::size_t column, double nudge) const {
  std::vector<Settled> heights;
  Settled settled;
  Fire fire;
  Vector probe{};
  for (std::size_t height = 0; height < scan_.n[2]; ++height) {
    Vector tip = apex(column, height);
    for (double& part : tip) part += nudge;
    if (height == 0) probe = tip;
    probe[2] -= height == 0 ? scan_.length : scan_.step[2];
    fire.velocity = {};
    for (int step = 0; step < Fire::max_steps && !settled.crashed; ++step) {
      const Balance forces = balance(probe, tip);
      settled = {forces.sample[2], !(length_of(forces.net) < crashing_force)};
      fire.step(probe, forces.net);
      if (inner(forces.net, forces.net) < Fire::converged) break;
    }
    heights.push_back(settled);
  }
  return heights;
}

std::vector<double> df_weights(const Scan& scan) {
  // ppafm samples Giessibl's semicircle, and scales the samples to (P - 1) / P, not to 1.
  const auto steps = static_cast<double>(scan.df_steps);
  const double end = 1 - 1 / (2 * steps);
  std::vector<double> weights(scan.df_steps - 1);
  double sum = 0;
  for (std::size_t j = 0; j < weights.size(); ++j) {
    const double t = end * (2 * static_cast<double>(j) / (steps - 2) - 1);
    weights[j] = std::sqrt(1 - t * t);
    sum += weights[j];
  }
  const double hertz = -scan.f0 / (2 * scan.k0) * newtons_per_metre / scan.step[2];
  for (double& weight : weights) weight *= hertz * (steps - 1) / steps / sum;
  return weights;
}

}  // namespace clbench::workloads::afm
