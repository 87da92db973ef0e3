// The host's AFM, against closed forms and figures that ppafm 0.4.0 computed.

#include <gmock/gmock.h>

#include <map>
#include <numeric>

#include "support/file.hpp"
#include "tests/workloads/physics/pyridine.hpp"
#include "workloads/afm/correlation.hpp"
#include "workloads/afm/relaxation.hpp"

namespace clbench::workloads::afm {
namespace {

using List = std::vector<double>;

Setup setup_over(const std::string& xyz, const Parameters& parameters) {
  return setup_from(parameters.with_defaults({{"xyz", "sample.xyz"},
                                              {"xyz.text", xyz},
                                              {"grid.origin", List{0, 0, 0}},
                                              {"grid.step", 0.2},
                                              {"grid.n", List{64, 64, 64}}}));
}

NodeValue node_of(const std::string& xyz, const Parameters& parameters, const Counts& node) {
  return Pairs(setup_over(xyz, parameters), Scalar::f64).sum_at(node);
}

auto near_each(const List& expected, double tolerance) {
  return ::testing::Pointwise(::testing::DoubleNear(tolerance), expected);
}

TEST(ForceField, OneAtomsWellLiesAtTheContactDistance) {
  const NodeValue node = node_of("1\n\nC 0 0 -3.5692\n", {{"tip.charge", 0.0}}, {0, 0, 0});
  EXPECT_THAT(node.value, near_each({0, 0, 0, -std::sqrt(0.003729 * 0.009106)}, 1e-8));
}

TEST(ForceField, ImagesAreTheAtomsRepeated) {
  const Parameters images{{"images.a", List{3, 1, 0}}, {"images.n", List{1, 0}}};
  const auto listed = node_of("3\n\nN 0 0 -3 1\nN 3 1 -3 1\nN -3 -1 -3 1\n", {}, {1, 2, 3}).value;
  EXPECT_THAT(node_of("1\n\nN 0 0 -3 1\n", images, {1, 2, 3}).value,
              near_each({listed.begin(), listed.end()}, 1e-12));
}

TEST(ForceField, TheHostsAtomsLieWhereTheDevicesFloatsPutThem) {
  const Pairs pairs(setup_over("1\n\nC 1.42 1.42 1.42\n", {}), Scalar::f32);
  EXPECT_THAT(pairs.sources.at(0).position, ::testing::Each(0x1.c66666p2));
}

TEST(ForceField, MatchesPpafmForEachTip) {
  const Counts node{33, 23, 30};
  // Its double-precision path softens distances less, which moves the sixth digit.
  EXPECT_THAT(node_of(testing::pyridine_xyz, {{"tip.charge", 0.0}}, node).value,
              near_each({0.00438959022, -0.0167046265, 0.135106797, -0.0125560408}, 1e-6));
  const std::map<std::string, List> tips{
      {"s", {-0.00574409926, 0.143180601, -0.0223685816, -0.0426955559}},
      {"pz", {-0.00126932069, -0.242768431, -0.00717332925, 0.0445530073}},
      {"dz2", {0.0130761148, 0.132170937, 0.0554019488, 0.003439974}}};
  for (const auto& [kind, expected] : tips) {
    const Parameters alone{{"tip.kind", kind}, {"tip.charge", 1.0}, {"van_der_waals", false}};
    EXPECT_THAT(node_of(testing::pyridine_xyz, alone, node).value, near_each(expected, 1e-6))
        << kind;
  }
}

TEST(ForceField, MatchesPpafmsHartreeElectrostatics) {
  const auto setup = setup_over(testing::pyridine_xyz, {{"model", "hartree"}, {"tip.dz2", -0.05}});
  const Correlation energy = electrostatic_energy(setup, Pairs(setup, Scalar::f64));
  EXPECT_THAT(energy.at(setup.grid, (43 * 64 + 43) * 64 + 27).value,
              near_each({0.0010156118, -0.0013953729, -0.0011004806, -0.00084765471}, 5e-8));
}

TEST(ForceField, MatchesPpafmsDensityOverlap) {
  const auto setup = setup_over(testing::pyridine_xyz, {{"model", "fdbm"},
                                                        {"tip.dz2", 0.1},
                                                        {"tip.sigma", 0.7},
                                                        {"pauli.a", 12.0},
                                                        {"pauli.b", 1.2},
                                                        {"pauli.alpha", 3.6}});
  const Pairs pairs(setup, Scalar::f64);
  const std::size_t node = (32 * 64 + 34) * 64 + 30;
  const auto pauli = pauli_energy(setup, Scalar::f64).at(setup.grid, node).value;
  const auto electrostatic = electrostatic_energy(setup, pairs).at(setup.grid, node).value;
  auto total = pairs.sum_at({32, 34, 30}).value;
  for (std::size_t part = 0; part < 4; ++part) total[part] += pauli[part] + electrostatic[part];
  EXPECT_THAT(pauli, near_each({-1.2908131e-05, -0.0053138658, 0.18767223, 0.051176537}, 3e-5));
  EXPECT_THAT(electrostatic,
              near_each({-0.00017132726, -0.0010204932, 0.0030084106, 0.0045704204}, 1e-7));
  EXPECT_THAT(total, near_each({0.00075428403, -0.013182178, -0.0014955252, -0.072698414}, 3e-5));
}

TEST(Scanning, MatchesPpafmDownAColumn) {
  const auto setup = setup_over(testing::pyridine_xyz, {{"grid.origin", List{0, 0, 3.6}},
                                                        {"grid.n", List{64, 64, 32}},
                                                        {"tip.charge", -0.05},
                                                        {"tip.length", 4.0},
                                                        {"tip.k_rad", 20.0},
                                                        {"scan.first", List{3.3, 3.2, 12}},
                                                        {"scan.step", List{0.7, 0.7, 0.1}},
                                                        {"scan.n", List{10, 10, 20}}});
  const Pairs pairs(setup, Scalar::f64);
  std::vector<std::array<double, 4>> field(setup.grid.nodes());
  for (std::size_t i = 0; i < field.size(); ++i)
    field[i] = pairs.sum_at(setup.grid.indices(i)).value;
  const Outputs outputs{{bytes_of_each(field)}};
  const auto column =
      Relaxation(setup.grid, *setup.scan, {outputs, BufferId{0}, Scalar::f64}, Scalar::f64)
          .descend(46);
  EXPECT_NEAR(column[0].fz, -0.006942537, 5e-5);
  EXPECT_NEAR(column[19].fz, 0.03493694, 2e-4);

  const List weights = df_weights(*setup.scan);
  double df = 0;
  for (std::size_t j = 0; j < 9; ++j) df += weights[j] * (column[10 + j].fz - column[11 + j].fz);
  EXPECT_NEAR(df, 7.431598, 0.03);
}

TEST(Scanning, AConstantGradientShiftsTheFrequencyInProportion) {
  const List weights = df_weights({.step = {1, 1, 0.1}, .df_steps = 8, .f0 = 30300, .k0 = 1800});
  const double fall_at_one_newton_per_metre = 0.1 / newtons_per_metre;
  EXPECT_NEAR(std::accumulate(weights.begin(), weights.end(), 0.0) * fall_at_one_newton_per_metre,
              -30300.0 / 3600 * 7 / 8, 1e-12);
}

/// Expects a neutral sample with this formula, in which every atom has its usual neighbours.
void expect_molecule(const Sample& sample, const std::map<std::string_view, int>& formula,
                     int bonds) {
  std::map<std::string_view, int> counted;
  double charge = 0;
  for (const Atom& a : sample.atoms) {
    ++counted[a.element.symbol];
    charge += a.charge;
    for (const Atom& b : sample.atoms) {
      const double apart = std::hypot(a.position[0] - b.position[0], a.position[1] - b.position[1]);
      EXPECT_TRUE(&a == &b || apart > 1.08);
      bonds -= &a < &b && apart < 1.48 ? 1 : 0;
    }
  }
  EXPECT_EQ(counted, formula);
  EXPECT_EQ(bonds, 0);
  EXPECT_NEAR(charge, 0, 1e-12);
}

TEST(Samples, AreTheMoleculesThatTheyAreNamedAfter) {
  expect_molecule(pyridine(), {{"C", 5}, {"H", 5}, {"N", 1}}, 11);
  expect_molecule(ptcda(), {{"C", 24}, {"H", 8}, {"O", 6}}, 44);
  // Twelve of the sheet's 108 bonds cross the cell's edges.
  expect_molecule(graphene(), {{"C", 71}, {"N", 1}}, 96);
}

}  // namespace
}  // namespace clbench::workloads::afm
