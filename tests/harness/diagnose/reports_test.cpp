// `bench diagnose` on the five reports that prompted the project. The quirk driver stands in for
// Apple's OpenCL, and PoCL is installed beside it.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/text.hpp"
#include "tests/support/sandbox.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;

class FullReports : public ::testing::Test {
 protected:
  FullReports() {
    box.write("vendors/apple.icd", CLBENCH_BUILD_DIR "/tests/libquirk-driver.so\n");
    box.write("bench.toml", pocl_driver());
  }

  std::string environment(const std::string& quirks) const {
    return fmt::format("export HOME=$PWD OCL_ICD_VENDORS=$PWD/vendors QUIRKS={}\n",
                       shell_quoted("platform-name:Apple," + quirks));
  }

  /// Returns the verdict, and keeps the rest in `diagnosis`.
  std::string verdict(const std::string& quirks, const std::string& words) {
    const Finished finished =
        box.shell(environment(quirks) + "bench diagnose --format json -- reports-app " + words);
    diagnosis = finished.json();
    return diagnosis["verdict"] == "undecided" ? finished.out + finished.err
                                               : diagnosis["verdict"].get<std::string>();
  }

  /// The driver is blamed, and the line that is advised mends the program.
  void expect_change_of_driver(const std::string& quirks, const std::string& words) {
    ASSERT_EQ(verdict(quirks, words), "driver");
    EXPECT_EQ(diagnosis["drivers"], nlohmann::json::array({"apple"}));
    ASSERT_FALSE(diagnosis["workarounds"].empty()) << diagnosis.dump(1);
    const auto& remedy = diagnosis["workarounds"][0];
    EXPECT_EQ(remedy["driver"], "pocl");
    EXPECT_EQ(remedy["on_program"], "mends");
    EXPECT_EQ(box.shell(environment(quirks) + remedy["line"].get<std::string>() + "\nreports-app " +
                        words)
                  .status,
              0);
    EXPECT_TRUE(diagnosis["bug_report"].is_string());
  }

  Sandbox box;
  nlohmann::json diagnosis;
};

TEST_F(FullReports, SyrisHasAHeaderInAFolderWithANonAsciiName) {
  box.write("é/three.h", "#define THREE 3\n");
  ASSERT_EQ(verdict("no-include:non-ascii", "header \"-I $PWD/é\""), "driver");
  EXPECT_THAT(diagnosis["advice"].dump(), HasSubstr("ASCII"));
}

TEST_F(FullReports, PpafmQuotesItsFolderAndThenHasNoDriver) {
  box.write("cl/three.h", "#define THREE 3\n");
  ASSERT_EQ(verdict("no-include:quoted", R"(header "-I \"$PWD/cl\"")"), "driver");
  EXPECT_THAT(diagnosis["advice"].dump(), HasSubstr("no quotes"));
  box.shell("rm vendors/apple.icd");
  ASSERT_EQ(verdict("gpu", "fill"), "setup");
  EXPECT_FALSE(diagnosis["findings"][0]["remedy"].get<std::string>().empty());
}

TEST_F(FullReports, NeanderthalLosesAWholeProgramToModf) {
  expect_change_of_driver("reject:modf", "modf");
}

TEST_F(FullReports, ClArraysPassesAStruct) {
  expect_change_of_driver("no-struct-arguments", "struct");
}

TEST_F(FullReports, ClArraysHasAContextCallback) {
  expect_change_of_driver("callback-segv", "callback");
}

TEST_F(FullReports, VexClKillsTheCompiler) {
  expect_change_of_driver("compiler-dies:chunk", "chunks");
}

TEST_F(FullReports, VexClAssumesWorkGroupsAndOverrunsABuffer) {
  ASSERT_EQ(verdict("groups-of-one", "groups"), "program");
  EXPECT_THAT(diagnosis["reasons"].dump(), HasSubstr("CL_DEVICE_MAX_WORK"));
  ASSERT_EQ(verdict("small-groups", "short"), "program");
  EXPECT_THAT(diagnosis["reasons"].dump(), HasSubstr("writes out of bounds"));
}

TEST_F(FullReports, ABuildOptionIsTriedOnTheProgramToo) {
  ASSERT_EQ(verdict("has-option:-cl-opt-disable,replace:= 3;:= 2 + HAS_OPTION;", "fill"), "driver");
  const auto& remedy = diagnosis["workarounds"].at(0);
  EXPECT_EQ(remedy["line"], "-cl-opt-disable");
  EXPECT_EQ(remedy["on_program"], "mends");
}

}  // namespace
}  // namespace clbench::testing
