#pragma once

#include "plans/parameters.hpp"
#include "workloads/afm/sample.hpp"

namespace clbench::workloads::afm {

using Counts = std::array<std::size_t, 3>;

constexpr double coulomb_constant = 14.399645;
constexpr double newtons_per_metre = 16.0217662;  ///< in one eV per square angstrom

/// Where the repulsion and the electrostatics come from.
enum class Model {
  point_charges,  ///< Lennard-Jones, and charges on the tip against the atoms'
  hartree,        ///< Lennard-Jones, and the tip's charge density in the sample's potential
  fdbm,           ///< the overlap of electron densities, that potential, and dispersion
};

/// Periodic, and stored with z fastest.
struct Grid {
  Vector origin{};
  double step = 0;
  Counts n{};

  std::size_t nodes() const { return n[0] * n[1] * n[2]; }
  Counts indices(std::size_t node) const {
    return {node / n[2] / n[1], node / n[2] % n[1], node % n[2]};
  }
};

struct TipCharge {
  double offset = 0;  ///< along z from the probe
  double charge = 0;
};

/// A Gaussian charge density on the tip.
struct Multipole {
  double s = 0;
  double pz = 0;
  double dz2 = 0;
  double sigma = 0;
};

/// A spherical cloud of electrons that falls off exponentially.
struct Cloud {
  Vector centre{};
  double electrons = 0;
};

/// The Pauli repulsion is `factor` times the overlap of the densities, each raised to `exponent`.
struct Overlap {
  double factor = 0;
  double exponent = 1;
  double decay = 0;  ///< of every cloud, for each angstrom
  std::vector<Cloud> tip;
};

struct Scan {
  Vector first{};  ///< the tip apex's first position
  Vector step{};   ///< z goes down
  Counts n{};
  double length = 0;  ///< from the apex to the probe at rest
  double k_lat = 0;   ///< in N/m, as are k_rad and k0
  double k_rad = 0;
  std::size_t df_steps = 0;
  double f0 = 0;  ///< the cantilever's frequency
  double k0 = 0;

  std::size_t columns() const { return n[0] * n[1]; }
  std::size_t df_heights() const { return n[2] - (df_steps - 1); }
};

struct Setup {
  Model model = Model::point_charges;
  std::vector<Atom> atoms;
  std::vector<Vector> images;  ///< shifts at which the atoms repeat in the sums over pairs
  Element probe;
  bool van_der_waals = true;
  Grid grid;
  std::vector<TipCharge> charges;  ///< for point_charges
  Multipole multipole;             ///< for the other two
  Overlap overlap;                 ///< for fdbm
  std::optional<Scan> scan;

  std::size_t atoms_with_images() const { return atoms.size() * (1 + images.size()); }
};

/// Every key that setup_from reads.
std::vector<std::string> setup_keys();

/// Throws ParameterError for a set-up that is impossible or too large, and InputError for a bad
/// `.xyz` file.
Setup setup_from(const Parameters& given);

}  // namespace clbench::workloads::afm
