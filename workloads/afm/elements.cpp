#include "workloads/afm/sample.hpp"

#include <boost/algorithm/string/predicate.hpp>

#include <array>

namespace clbench::workloads::afm {
namespace {

// The force field of ppafm (its atomtypes.ini), less the entries that it marks as meaningless.
// It takes most light elements from AMBER and OPLS, and the other radii from S. S. Batsanov,
// Inorganic Materials 37, 871 (2001), with a nominal depth of 0.01.
// clang-format off
constexpr auto elements = std::to_array<Element>({
    {"H", 1, 1.4870, 0.000681}, {"He", 2, 1.4815, 0.000945}, {"Li", 3, 2.0, 0.01},
    {"Be", 4, 2.0, 0.01}, {"B", 5, 2.08, 0.003729}, {"C", 6, 1.9080, 0.003729},
    {"N", 7, 1.7800, 0.007372}, {"O", 8, 1.6612, 0.009106}, {"F", 9, 1.75, 0.002645},
    {"Ne", 10, 1.5435, 0.003643}, {"Na", 11, 2.77, 0.01}, {"Mg", 12, 2.42, 0.01},
    {"Al", 13, 2.40, 0.01}, {"Si", 14, 1.9, 0.025490}, {"P", 15, 2.1, 0.008673},
    {"S", 16, 2.0, 0.010841}, {"Cl", 17, 1.9480, 0.011491}, {"Ar", 18, 1.8805, 0.012341},
    {"K", 19, 3.02, 0.01}, {"Ca", 20, 2.78, 0.01}, {"Sc", 21, 2.62, 0.01},
    {"Ti", 22, 2.44, 0.01}, {"V", 23, 2.27, 0.01}, {"Cr", 24, 2.23, 0.01},
    {"Mn", 25, 2.25, 0.01}, {"Fe", 26, 2.27, 0.01}, {"Co", 27, 2.25, 0.01},
    {"Ni", 28, 2.23, 0.01}, {"Cu", 29, 2.23, 0.01}, {"Zn", 30, 2.24, 0.01},
    {"Ga", 31, 2.41, 0.01}, {"Ge", 32, 2.32, 0.01}, {"As", 33, 2.25, 0.01},
    {"Se", 34, 2.18, 0.01}, {"Br", 35, 2.2200, 0.013876}, {"Rb", 37, 3.15, 0.01},
    {"Sr", 38, 2.94, 0.01}, {"Y", 39, 2.71, 0.01}, {"Zr", 40, 2.57, 0.01},
    {"Nb", 41, 2.46, 0.01}, {"Mo", 42, 2.39, 0.01}, {"Tc", 43, 2.37, 0.01},
    {"Ru", 44, 2.35, 0.01}, {"Rh", 45, 2.32, 0.01}, {"Pd", 46, 2.35, 0.01},
    {"Ag", 47, 2.37, 0.01}, {"Cd", 48, 2.37, 0.01}, {"In", 49, 2.53, 0.01},
    {"Sn", 50, 2.46, 0.01}, {"Sb", 51, 2.41, 0.01}, {"Te", 52, 2.36, 0.01},
    {"I", 53, 2.35, 0.017345}, {"Xe", 54, 2.1815, 0.024344}, {"Cs", 55, 3.30, 0.01},
    {"Ba", 56, 3.05, 0.01}, {"La", 57, 2.81, 0.01}, {"Hf", 72, 2.52, 0.01},
    {"Ta", 73, 2.42, 0.01}, {"W", 74, 2.36, 0.01}, {"Re", 75, 2.35, 0.01},
    {"Os", 76, 2.33, 0.01}, {"Ir", 77, 2.34, 0.01}, {"Pt", 78, 2.37, 0.01},
    {"Au", 79, 2.41, 0.01}, {"Hg", 80, 2.25, 0.01}, {"Tl", 81, 2.53, 0.01},
    {"Pb", 82, 2.53, 0.01}, {"Bi", 83, 3.52, 0.01}, {"Th", 90, 2.75, 0.01},
    {"U", 92, 2.65, 0.01},
});
// clang-format on

/// The electrons outside the last noble gas, less those of filled d and f shells.
int valence_of(int number) {
  int outer = number;
  for (const int noble : {2, 10, 18, 36, 54, 86}) {
    if (noble < number) outer = number - noble;
  }
  if (outer > 17 && number > 54) outer -= 14;
  return outer > 12 ? outer - 10 : outer;
}

}  // namespace

std::optional<Element> element_named(std::string_view name) {
  for (Element element : elements) {
    if (!boost::iequals(name, element.symbol) && name != std::to_string(element.number)) continue;
    element.valence = valence_of(element.number);
    return element;
  }
  return std::nullopt;
}

std::string known_elements() { return "H to Bi (but not Kr, or Ce to Lu), Th and U"; }

}  // namespace clbench::workloads::afm
