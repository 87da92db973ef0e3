// The kernels of fill, reduce and matmul, run by the real `bench`.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/sandbox.hpp"

namespace clbench::testing {
namespace {

/// One `[[case]]` for each of `settings`, whose keys are separated by semicolons.
std::string algebra_cases(const std::string& workload, const std::vector<std::string>& settings) {
  std::string text;
  for (std::size_t i = 0; i < settings.size(); ++i) {
    text +=
        fmt::format("[[case]]\nworkload = '{}'\nname = 'own{}'\n{}\n", workload, i, settings[i]);
  }
  std::ranges::replace(text, ';', '\n');
  return text;
}

/// Every kernel, at sizes that fill no vector, tile or chunk.
std::string every_algebra_kernel() {
  std::vector<std::string> reductions;
  for (const char* kernel :
       {"variant='plain';n=1031", "shape='cpu';n=16533", "shape='gpu';n=16533"}) {
    reductions.push_back(fmt::format("{};op='dot'", kernel));
  }
  for (const char* kernel : {"variant='plain'", "shape='cpu'", "shape='gpu'"}) {
    reductions.push_back(fmt::format("{};op='min';n=203;type='f64'", kernel));
    reductions.push_back(fmt::format("{};op='max';n=3", kernel));
  }
  return algebra_cases("reduce", reductions) +
         algebra_cases("fill", {"variant='plain';type='c128';n=25", "variant='api';n=25",
                                "shape='cpu';type='u8';n=1001", "shape='gpu';type='u16';n=1001"}) +
         algebra_cases("matmul",
                       {"variant='plain';m=3;n=17;k=5;sum=true", "variant='tiled';m=17;n=3;k=19",
                        "shape='cpu';m=50;n=19;k=17", "shape='gpu';m=9;n=7;k=19",
                        "shape='gpu';m=5;n=68;k=20;type='f64'"});
}

void expect_all_to_pass(const std::string& driver) {
  const Sandbox sandbox;
  sandbox.write("bench.toml", driver + every_algebra_kernel());
  const auto rows = sandbox.run({"--case", "*/own*", "--rounds", "1"});
  EXPECT_EQ(rows.size(), 18U);
  for (const auto& row : rows) EXPECT_EQ(row["status"], "pass") << row["case"] << row["detail"];
}

TEST(AlgebraKernels, AreCleanUnderOclgrind) { expect_all_to_pass(oclgrind_driver()); }

TEST(AlgebraKernels, AreCleanUnderOclgrindInGroupsOfOne) {
  expect_all_to_pass(oclgrind_driver() + "env = { OCLGRIND_MAX_WGSIZE = '1' }\n");
}

TEST(FullAlgebraKernels, HonourEachKernelsOwnLimit) {
  expect_all_to_pass(quirk_driver("kernel-limit:24"));
}

TEST(FullAlgebraKernels, AreWrongIfTheDriverRunsNothingOrChangesAByte) {
  const Sandbox sandbox;
  sandbox.write("bench.toml",
                quirk_driver("skip-kernels", "idle") + quirk_driver("corrupt", "corrupt") +
                    algebra_cases("fill", {"n=100"}) + algebra_cases("reduce", {"n=100"}) +
                    algebra_cases("matmul", {"n=10"}));
  const auto rows = sandbox.run({"--case", "*/own*", "--rounds", "1"});
  EXPECT_EQ(rows.size(), 6U);
  for (const auto& row : rows) EXPECT_EQ(row["status"], "wrong") << row;
}

TEST(FullAlgebraKernels, ClblastIsCheckedLikeAnyOther) {
  const Sandbox sandbox;
  sandbox.write("bench.toml",
                pocl_driver() + algebra_cases("matmul", {"variant='clblast';m=33;n=129;k=65"}));
  const auto row =
      sandbox.run({"--case", "matmul/own0", "--rounds", "1", "--timeout", "300"}).at(0);
  EXPECT_EQ(row["status"], "pass") << row;
}

TEST(AlgebraKernels, ClblastIsSkippedWhereItDoesNotLoad) {
  const Sandbox sandbox;
  sandbox.write("libclblast.so.1", "not a library");
  sandbox.write("bench.toml", fmt::format("{}env = {{ LD_LIBRARY_PATH = '{}' }}\n{}",
                                          oclgrind_driver(), sandbox.path().string(),
                                          algebra_cases("matmul", {"variant='clblast';n=2"})));
  const auto row = sandbox.run({"--case", "matmul/own0"}).at(0);
  EXPECT_EQ(row["status"], "skip");
  EXPECT_THAT(row["detail"].get<std::string>(), ::testing::HasSubstr("clblast"));
}

TEST(AlgebraKernels, DumpTheMatrices) {
  const Sandbox sandbox;
  sandbox.write("bench.toml",
                oclgrind_driver() + algebra_cases("matmul", {"variant='plain';m=2;n=3;k=4"}));
  sandbox.run({"--case", "matmul/own0", "--dump", "out"});
  EXPECT_EQ(sandbox.shell("find out -name '*.npy' | sort | xargs grep -aho '(., .'").out,
            "(2, 4\n(4, 3\n(2, 3\n");
}

}  // namespace
}  // namespace clbench::testing
