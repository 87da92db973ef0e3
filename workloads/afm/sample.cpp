#include "workloads/afm/sample.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace clbench::workloads::afm {
namespace {

const Element hydrogen = element_named("H").value();
const Element carbon = element_named("C").value();
const Element nitrogen = element_named("N").value();
const Element oxygen = element_named("O").value();

constexpr double aromatic_bond = 1.42;
constexpr double hydrogen_bond = 1.083;
constexpr double half_hexagon = aromatic_bond * std::numbers::sqrt3 / 2;

/// The end of a bond in the plane. It is rounded so that every libm gives the same atoms.
Vector bonded(const Vector& from, double length, double degrees) {
  const double angle = degrees * std::numbers::pi / 180;
  const auto rounded = [](double value) { return std::round(value * 1e4) / 1e4; };
  return {rounded(from[0] + length * std::cos(angle)), rounded(from[1] + length * std::sin(angle)),
          0};
}

/// Adds the mirror image of each atom that lies off the plane where coordinate `axis` is 0.
void mirror(std::vector<Atom>& atoms, std::size_t axis) {
  for (Atom atom : std::vector(atoms)) {
    atom.position[axis] *= -1;
    if (atom.position[axis] != 0) atoms.push_back(atom);
  }
}

/// Where a bond of `length` from `from` meets the plane where coordinate `axis` is 0.
double bond_reach(const Vector& from, double length, std::size_t axis) {
  return std::sqrt(length * length - from[axis] * from[axis]);
}

}  // namespace

Sample pyridine() {
  const Vector top{0, 1.4, 0};
  const Vector ortho = bonded(top, 1.338, -31.55);
  const Vector meta = bonded(ortho, 1.394, -87.75);
  const Vector para{0, meta[1] - bond_reach(meta, 1.392, 0), 0};
  Sample sample{{{nitrogen, top, -0.6},
                 {carbon, ortho, 0.4},
                 {carbon, meta, -0.42},
                 {carbon, para, 0.18},
                 {hydrogen, bonded(ortho, hydrogen_bond, 30.35), 0.03},
                 {hydrogen, bonded(meta, hydrogen_bond, -28.45), 0.17},
                 {hydrogen, bonded(para, hydrogen_bond, -90), 0.06}}};
  mirror(sample.atoms, 0);
  return sample;
}

Sample ptcda() {
  // One quarter, with the long axis along x: the perylene core, then the anhydride.
  const Vector bay{aromatic_bond, 2 * half_hexagon, 0};
  const Vector rim{2 * aromatic_bond, 2 * half_hexagon, 0};
  const Vector end{2.5 * aromatic_bond, half_hexagon, 0};
  const Vector carbonyl = bonded(end, 1.47, 0);
  Sample sample{{{carbon, {aromatic_bond / 2, half_hexagon, 0}},
                 {carbon, {aromatic_bond, 0, 0}},
                 {carbon, {2 * aromatic_bond, 0, 0}},
                 {carbon, end},
                 {carbon, bay, -0.15},
                 {carbon, rim, -0.15},
                 {hydrogen, bonded(bay, hydrogen_bond, 120), 0.15},
                 {hydrogen, bonded(rim, hydrogen_bond, 60), 0.15},
                 {carbon, carbonyl, 0.6},
                 {oxygen, bonded(carbonyl, 1.21, 60), -0.45},
                 {oxygen, {carbonyl[0] + bond_reach(carbonyl, 1.39, 1), 0, 0}, -0.3}}};
  mirror(sample.atoms, 0);
  mirror(sample.atoms, 1);
  return sample;
}

Sample graphene() {
  constexpr int cells = 6;
  constexpr double along = 1.5 * aromatic_bond;
  Sample sample;
  sample.cell = {
      {{cells * along, -cells * half_hexagon, 0}, {cells * along, cells * half_hexagon, 0}}};
  for (int a = -cells / 2; a < cells / 2; ++a) {
    for (int b = -cells / 2; b < cells / 2; ++b) {
      for (const double offset : {0.0, aromatic_bond}) {
        Atom atom{carbon, {(a + b) * along + offset, (b - a) * half_hexagon, 0}};
        const double from_centre = std::hypot(atom.position[0], atom.position[1]);
        if (from_centre < 1.1 * aromatic_bond) atom.charge = 0.1;
        if (from_centre == 0) atom = {nitrogen, atom.position, -0.3};
        sample.atoms.push_back(atom);
      }
    }
  }
  return sample;
}

}  // namespace clbench::workloads::afm
