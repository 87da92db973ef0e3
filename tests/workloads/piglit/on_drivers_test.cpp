#include "tests/support/sandbox.hpp"
#include "tests/workloads/piglit/files.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;

constexpr const char* own_kernels = "[[kernels]]\nfiles = ['*.cl']\n";

std::string storing(const std::string& statement, const std::string& config = "") {
  return "/*!\n[config]\n" + config +
         "\n[test]\nkernel_name: k\narg_out: 0 buffer int[1] 7\n!*/\n"
         "kernel void k(global int* out) { " +
         statement + " }\n";
}

std::map<std::string, nlohmann::json> by_stem(const nlohmann::json& rows) {
  std::map<std::string, nlohmann::json> found;
  for (const auto& row : rows) found[row["case"].get<std::string>().substr(7)] = row;
  return found;
}

Finished referee(const Sandbox& sandbox, const std::string& flags) {
  return sandbox.shell("BENCH=bench '" CLBENCH_SOURCE_DIR "/scripts/piglit-referee' " + flags);
}

TEST(OwnKernels, EachFileGetsItsOwnVerdict) {
  const Sandbox sandbox;
  sandbox.write("bench.toml", pocl_driver() + own_kernels);
  sandbox.write("lib/seven.h", "#pragma once\nint seven() { return 7; }");
  sandbox.write("timed.cl",
                "#include \"seven.h\"\n#include <seven.h>\n" +
                    storing("*out = seven();", "build_options: -I lib # clbench: timed"));
  sandbox.write("overrun.cl", storing("out[0] = out[1] = 7;"));
  sandbox.write("malformed.cl", storing("", "colour: red"));
  auto rows = by_stem(sandbox.run({"--suite", "user", "--retries", "0", "--rounds", "1"}));
  EXPECT_EQ(rows["timed"]["status"], "pass") << rows["timed"];
  EXPECT_TRUE(rows["timed"]["time_ns"].is_number());
  EXPECT_EQ(rows["overrun"]["status"], "wrong");
  EXPECT_THAT(rows["overrun"]["detail"].get<std::string>(), HasSubstr("guard zone"));
  EXPECT_EQ(rows["malformed"]["status"], "error");
  EXPECT_THAT(rows["malformed"]["detail"].get<std::string>(), HasSubstr("malformed.cl:3: "));
}

TEST(PiglitReferee, AgreesOnASampleOfTheInstalledTests) {
  const Finished finished =
      referee(Sandbox(), "--only 'increment-float|image-write-2d|store-int4-local|should-skip'");
  EXPECT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(finished.out, HasSubstr("4 of 4 verdicts agree"));
}

TEST(FullPiglitReferee, ListsAVerdictThatDiffers) {
  const Sandbox sandbox;
  ASSERT_EQ(referee(sandbox, "--only increment-float --out kept").status, 0);
  sandbox.shell(R"(sed -i 's/"result": "pass"/"result": "fail"/' kept/piglit/results.json)");
  const Finished finished = referee(sandbox, "--out kept");
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.out, HasSubstr("kernel/increment-float: piglit fail, bench pass"));
}

TEST(FullOwnKernels, WrongValuesAndWrongBuildsFail) {
  const Sandbox sandbox;
  sandbox.write("bench.toml", pocl_driver() + own_kernels);
  sandbox.write("right.cl", storing("*out = 7;"));
  sandbox.write("wrong.cl", storing("*out = 8;"));
  sandbox.write("broken.cl", storing("*out = eight;"));
  sandbox.write("short.cl", one_test("arg_in: 0 int 1"));
  sandbox.write("builds.cl", "/*!\n[config]\nexpect_build_fail: true\n!*/ kernel void k() {}");
  auto rows = by_stem(sandbox.run({"--suite", "user", "--retries", "0"}));
  EXPECT_EQ(rows["right"]["status"], "pass");
  EXPECT_TRUE(rows["right"]["time_ns"].is_null());
  EXPECT_THAT(rows["wrong"]["detail"].get<std::string>(), HasSubstr("got 8, expected 7"));
  EXPECT_EQ(rows["broken"]["status"], "build_error");
  EXPECT_EQ(rows["short"]["status"], "error");
  EXPECT_EQ(rows["builds"]["status"], "wrong");
}

TEST(FullOwnKernels, InvalidProgramsEndOnlyTheirOwnCase) {
  const Sandbox sandbox;
  sandbox.write("bench.toml", pocl_driver() + "[[kernels]]\nfiles = ['" CLBENCH_SOURCE_DIR
                                              "/tests/workloads/piglit/invalid/*.cl']");
  auto rows = by_stem(sandbox.run({"--suite", "user", "--retries", "0"}));
  EXPECT_EQ(rows["user-error-null-store"]["status"], "crash");
  EXPECT_THAT(rows["user-error-recursion"]["status"].get<std::string>(),
              ::testing::AnyOf("crash", "build_error"));
}

TEST(KnownBugs, StayOffAGpuUnlessItIsAskedFor) {
  const Sandbox sandbox;
  sandbox.write("bench.toml", quirk_driver("gpu,reject:kernel"));
  const std::vector<std::string> flags{"run", "--case", "kernel/long-loop", "--retries", "0"};
  EXPECT_THAT(sandbox.bench(flags).out, ::testing::Not(HasSubstr("build_error")));
  EXPECT_EQ(sandbox.run({"--case", "kernel/long-loop", "--retries", "0", "--device", "gpu"})
                .at(0)["status"],
            "build_error");
}

}  // namespace
}  // namespace clbench::testing
