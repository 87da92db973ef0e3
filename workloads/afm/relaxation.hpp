#pragma once

// The scan, on the host. Positions are in angstroms from the grid's origin.

#include "workloads/afm/setup.hpp"
#include "workloads/real.hpp"

namespace clbench::workloads::afm {

/// The forces on the probe at one position.
struct Balance {
  Vector sample{};  ///< the field's, interpolated
  Vector net{};     ///< with the tip's springs
  double sample_tolerance = 0;
  double net_tolerance = 0;  ///< of its length
};

/// The probe at one height of a column.
struct Settled {
  double fz = 0;
  /// It has met forces that the minimiser's steps cannot follow, so it may be anywhere.
  bool crashed = false;
};

class Relaxation {
 public:
  /// `field` holds four values of `type` a node.
  Relaxation(const Grid& grid, const Scan& scan, Reals field, Scalar type);

  Vector apex(std::size_t column, std::size_t height) const;
  Balance balance(const Vector& probe, const Vector& apex) const;

  /// Runs the minimiser down a column, with the tip moved by `nudge` along each axis.
  std::vector<Settled> descend(std::size_t column, double nudge = 0) const;

 private:
  Grid grid_;
  Scan scan_;
  Reals field_;
  Scalar type_;
};

/// The weights that turn the falls of Fz between successive heights into a frequency shift.
std::vector<double> df_weights(const Scan& scan);

double length_of(const Vector& vector);

}  // namespace clbench::workloads::afm
