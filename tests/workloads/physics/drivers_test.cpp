// The kernels on real drivers, through `bench`.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/sandbox.hpp"
#include "tests/workloads/physics/pyridine.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;

/// `[[case]]` entries, each from a workload and its keys with semicolons between them.
std::string user_cases(const std::vector<std::pair<const char*, std::string>>& cases) {
  std::string toml;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    toml += fmt::format("[[case]];workload = '{}';name = 'own{}';{};", cases[i].first, i,
                        cases[i].second);
  }
  std::ranges::replace(toml, ';', '\n');
  return toml;
}

nlohmann::json run_own(const Sandbox& sandbox, const std::string& settings) {
  sandbox.write("bench.toml", settings);
  return sandbox.run({"--case", "*/own*", "--rounds", "1", "--dump", "out"});
}

void expect_all_pass(const std::string& driver,
                     const std::vector<std::pair<const char*, std::string>>& cases) {
  const auto results = run_own(Sandbox{}, driver + user_cases(cases));
  ASSERT_EQ(results.size(), cases.size());
  for (const auto& result : results) EXPECT_EQ(result["status"], "pass") << result;
}

/// Every kernel and butterfly, at sizes that leave ragged vectors and work-groups.
std::vector<std::pair<const char*, std::string>> tiny_cases(const std::string& type) {
  const std::string beam = "type = '" + type +
                           "';distance = 0.01;energy_kev = [10, 20];delta = [2e-6, 6e-7];"
                           "beta = [3e-9, 3e-10];weight = [1, 2.5];";
  const std::string molecule = "type = '" + type + "';sample = 'pyridine';grid.step = 1;";
  return {{"propagate", beam + "n = 12;stages = true"},
          {"propagate", beam + "n = 30;shape = 'cpu'"},
          {"propagate", beam + "n = 32;shape = 'cpu'"},
          {"propagate", beam + "n = 10;shape = 'gpu'"},
          {"propagate", beam + "n = 48;shape = 'gpu'"},
          {"afm",
           molecule + "variant = 'plain';grid.n = [6, 5, 7];scan = {n = [2, 3, 4], df_steps = 3}"},
          {"afm", molecule + "shape = 'cpu';grid.n = [3, 5, 19]"},
          {"afm", "type = '" + type +
                      "';sample = 'graphene';shape = 'cpu';tip.charge = 0;grid.n = [1, 3, 17]"},
          {"afm", molecule + "shape = 'gpu';grid.n = [3, 9, 5];tip.kind = 'pz'"},
          {"afm", molecule + "model = 'fdbm';pauli.b = 1.2;grid.n = [4, 7, 6]"}};
}

/// Oclgrind as a device with one of its limits lowered.
std::string oclgrind_with(const char* limit) {
  return oclgrind_driver() + fmt::format("env = {{ {} }}\n", limit);
}

TEST(PhysicsKernels, AreCleanUnderOclgrind) {
  expect_all_pass(oclgrind_driver(), tiny_cases("f32"));
}

TEST(PhysicsKernels, AreCleanInDoublesWithWorkGroupsOfOne) {
  expect_all_pass(oclgrind_with("OCLGRIND_MAX_WGSIZE = '1'"), tiny_cases("f64"));
}

TEST(PhysicsKernels, AreCleanWithLinesThatOutgrowLocalMemory) {
  expect_all_pass(oclgrind_with("OCLGRIND_LOCAL_MEM_SIZE = '64'"),
                  {{"propagate", "n = 24;shape = 'gpu';distance = 0.01"}});
}

TEST(FullPhysicsKernels, PassOnPoclInEveryShape) {
  for (const char* type : {"f32", "f64"}) expect_all_pass(pocl_driver(), tiny_cases(type));
}

TEST(PhysicsKernels, AreNotBlamedForAProbeDrivenIntoTheSample) {
  expect_all_pass(
      pocl_driver(),
      {{"afm",
        "sample = 'graphene';grid = {origin = [0, 0, -2], step = 0.25, n = [16, 16, 32]};"
        "scan = {first = [0, 0, 7], n = [8, 8, 45]}"}});
}

/// An element of the one dumped file of this name, as NumPy reads it. It must have `shape`.
double dumped(const Sandbox& sandbox, const char* name, const char* shape, const char* index) {
  const Finished loaded = sandbox.shell(fmt::format(
      "/usr/bin/python3 -c 'import numpy, sys; a = numpy.load(sys.argv[1]); "
      "assert a.shape == ({}) and a.dtype == numpy.float32; print(a[{}])' $(find out -name {})",
      shape, index, name));
  EXPECT_EQ(loaded.status, 0) << loaded.err;
  return std::stod(loaded.out);
}

TEST(PhysicsDumps, HoldWhatSyrisAndPpafmComputed) {
  const Sandbox sandbox;
  sandbox.write("pyridine.xyz", pyridine_xyz);
  const std::string cases = user_cases(
      {{"propagate",
        "n = 128;pixel = 4e-7;radius = 1.28e-5;distance = 0.5;energy_kev = [20.0];"
        "delta = [6.665596288e-7];beta = [2.853662029e-10];mollifier = true"},
       {"afm",
        "xyz = 'pyridine.xyz';probe = 'O';"
        "grid = { origin = [0, 0, 3.6], step = 0.2, n = [64, 64, 32] };"
        "tip = { kind = 'dz2', charge = -0.05, length = 4.0, k_lat = 0.25, k_rad = 20.0 };"
        "scan = { first = [3.3, 3.2, 12], step = [0.7, 0.7, 0.1], n = [10, 10, 20] }"}});
  for (const auto& result : run_own(sandbox, pocl_driver() + cases)) {
    EXPECT_EQ(result["status"], "pass") << result;
  }
  EXPECT_NEAR(dumped(sandbox, "intensity.npy", "128, 128", "100, 70"), 1.36256832, 1e-5);
  EXPECT_NEAR(dumped(sandbox, "field.npy", "64, 64, 32, 4", "33, 23, 12, 2"), 0.13233721, 1e-4);
  EXPECT_NEAR(dumped(sandbox, "fz.npy", "10, 10, 20", "4, 6, 19"), 0.03493694, 1e-3);
  EXPECT_NEAR(dumped(sandbox, "df.npy", "10, 10, 11", "4, 6, 10"), 7.431598, 0.15);
  EXPECT_EQ(sandbox.shell("find out -name '*.png' -printf '%f\\n' | sort").out,
            "df.png\nintensity.png\n");
}

/// What `bench` says of a scan on a driver that compiles `from` as `to`.
std::string miscompiled(const std::string& from, const std::string& to,
                        const std::string& model = "point_charges") {
  const std::string scan = user_cases(
      {{"afm",
        "sample = 'pyridine';variant = 'plain';grid.step = 0.4;scan.step = [1, 1, 0.1];model = '" +
            model + "'"}});
  const auto result = run_own(Sandbox{}, quirk_driver("replace:" + from + ":" + to) + scan).at(0);
  EXPECT_EQ(result["status"], "wrong") << result;
  return result["detail"];
}

TEST(PhysicsMiscompiled, OneFzIsCaught) {
  EXPECT_THAT(
      miscompiled("= sample.z;", "= sample.z * (1 + 1e-3f * (column == 45 && height == 7));"),
      HasSubstr("1 of 2000 values in 'fz'"));
}

TEST(PhysicsMiscompiled, OneDfIsCaught) {
  EXPECT_THAT(miscompiled("df[i] = sum;", "df[i] = sum * (1 + 1e-4f * (i == 500));"),
              HasSubstr("1 of 1100 values in 'df'"));
}

TEST(PhysicsMiscompiled, AMinimiserThatStopsEarlyIsCaught) {
  EXPECT_THAT(miscompiled("iteration < 128", "iteration < 1"), HasSubstr("'fz'"));
}

TEST(FullPhysicsMiscompiled, AWrongSpringIsCaught) {
  EXPECT_THAT(miscompiled("springs.z * arm.xy", "springs.z * arm.yx"), HasSubstr("'probe'"));
}

TEST(FullPhysicsMiscompiled, AnElectrostaticTermThatIsOnePercentOffIsCaught) {
  EXPECT_THAT(miscompiled("* shape", "* 1.01f * shape", "hartree"), HasSubstr("'electrostatic'"));
}

TEST(FullPhysicsPeer, ClfftGivesTheSameImage) {
  const auto result =
      run_own(Sandbox{}, pocl_driver() + user_cases({{"propagate", "n = 60;variant = 'clfft'"}}))
          .at(0);
  if (result["status"] == "skip") GTEST_SKIP() << result["detail"];
  EXPECT_EQ(result["status"], "pass") << result;
}

}  // namespace
}  // namespace clbench::testing
