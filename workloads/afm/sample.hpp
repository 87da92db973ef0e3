#pragma once

// Units throughout the AFM workload: angstroms, electronvolts and elementary charges.

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clbench::workloads::afm {

using Vector = std::array<double, 3>;

struct Element {
  std::string_view symbol;
  int number = 0;
  double radius = 0;  ///< Lennard-Jones; a pair's radii add
  double depth = 0;   ///< a pair's depth is the geometric mean
  int valence = 0;    ///< electrons in the synthetic density
};

/// By symbol, in any letter case, or by atomic number.
std::optional<Element> element_named(std::string_view name);

/// For messages.
std::string known_elements();

struct Atom {
  Element element;
  Vector position{};
  double charge = 0;
};

struct Sample {
  std::vector<Atom> atoms;
  std::optional<std::array<Vector, 2>> cell;  ///< the two vectors along which it repeats
};

/// Flat at z = 0 and built from bond lengths. The charges are illustrative, and add up to 0.
Sample pyridine();
Sample ptcda();
/// A cell of 72 atoms, one of them nitrogen.
Sample graphene();

}  // namespace clbench::workloads::afm
