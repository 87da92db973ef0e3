#include <fmt/format.h>

#include "tests/harness/stored.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;

TEST(Devices, ADriverThatCrashesOrHangsIsOneRowAndTheRestAppear) {
  const Sandbox box;
  box.write("bench.toml", quirk_driver("segv:clGetDeviceIDs", "crashes") +
                              quirk_driver("hang:clGetPlatformIDs", "hangs") +
                              quirk_driver("no-device", "empty") + pocl_driver());
  const auto drivers = box.shell("bench devices --timeout 3 --format json").json().at("drivers");
  ASSERT_EQ(drivers.size(), 4U);
  EXPECT_THAT(drivers[0]["problem"], HasSubstr("SIGSEGV in clGetDeviceIDs"));
  EXPECT_THAT(drivers[1]["problem"], HasSubstr("still running after 3 s"));
  EXPECT_THAT(drivers[2]["problem"], HasSubstr("has no device"));
  EXPECT_TRUE(drivers[3]["problem"].is_null());
  EXPECT_EQ(drivers[3]["devices"][0]["type"], "cpu");
  EXPECT_THAT(drivers[3]["modules"].dump(), HasSubstr("libpocl"));
}

TEST(Devices, EachWayOfNotLoadingIsExplained) {
  const Sandbox box;
  ASSERT_EQ(box.shell("mkdir vendors; echo 'int f;' >f.c; cc -shared f.c -o libneeded.so && "
                      "cc -shared f.c -Wl,--no-as-needed -L. -lneeded -o needy.so && mv "
                      "libneeded.so plain.so")
                .status,
            0);
  box.write("vendors/a-absent.icd", "/no/such/library.so\n");
  box.write("vendors/b-needy.icd", (box.path() / "needy.so").string());
  box.write("vendors/c-plain.icd", "\xef\xbb\xbf" + (box.path() / "plain.so").string() + " \r\n");
  box.write("vendors/d-empty.icd", "");
  const auto drivers =
      box.shell("OCL_ICD_VENDORS=vendors bench devices --format json").json().at("drivers");
  EXPECT_EQ(drivers[0]["name"], "a-absent");
  EXPECT_THAT(drivers[0]["problem"], HasSubstr("Install the driver again"));
  EXPECT_THAT(drivers[1]["problem"], HasSubstr("libneeded.so: cannot open"));
  EXPECT_THAT(drivers[2]["problem"], HasSubstr("offers no platform"));
  EXPECT_THAT(drivers[3]["problem"], HasSubstr("d-empty.icd is empty"));
}

TEST(Devices, AnNvidiaLibraryThatNoIcdNamesIsUsed) {
  const Sandbox box;
  const auto drivers =
      box.shell("mkdir vendors; ln -s " CLBENCH_BUILD_DIR
                "/tests/libquirk-driver.so libnvidia-opencl.so.1; "
                "LD_LIBRARY_PATH=$PWD OCL_ICD_VENDORS=vendors bench devices --format json")
          .json()
          .at("drivers");
  ASSERT_EQ(drivers.size(), 1U);
  EXPECT_EQ(drivers[0]["name"], "nvidia");
  EXPECT_TRUE(drivers[0]["problem"].is_null());
  EXPECT_THAT(drivers[0]["note"], HasSubstr("nvidia.icd"));
}

TEST(Devices, TheCondaEnvironmentThatHoldsBenchGivesItsDriversFirst) {
  const Sandbox box;
  ASSERT_EQ(box.shell("mkdir -p env/bin env/conda-meta env/etc/OpenCL/vendors none && "
                      "cp $(which bench bench-worker clbench-load-test) env/bin")
                .status,
            0);
  box.write("env/etc/OpenCL/vendors/own.icd", "/no/such/library.so");
  const std::string devices = "env/bin/bench devices --format json";
  EXPECT_THAT(box.shell("OCL_ICD_VENDORS=none " + devices).out,
              ::testing::Not(HasSubstr("/no/such")));
  EXPECT_EQ(box.shell("unset OCL_ICD_VENDORS; " + devices).json().at("drivers").at(0)["name"],
            "own");
}

TEST(Devices, ADriverThatTheEnvironmentNamesAgainIsListedOnce) {
  const Finished finished = Sandbox().shell(
      "OCL_ICD_VENDORS=pocl.icd OCL_ICD_FILENAMES=libpocl.so.2 bench devices | grep -c Portable");
  EXPECT_EQ(finished.out, "1\n");
}

TEST(Devices, ALoaderWithNoDriverSaysWhatToInstallAndCreatesNothing) {
  const Sandbox box;
  const Finished finished =
      box.shell("mkdir vendors; OCL_ICD_VENDORS=vendors bench run --device cpu");
  EXPECT_EQ(finished.status, 2);
  if (finished.err.find("nvidia") == std::string::npos) {
    EXPECT_THAT(finished.err, HasSubstr("pocl-opencl-icd"));
  }
  EXPECT_FALSE(exists(box.path() / "bench.db"));
}

TEST(Devices, APrefixGivesItsIcdAndItsLibrariesWhateverTheEnvironmentSays) {
  const Sandbox box;
  box.write("my é/etc/OpenCL/vendors/q.icd", "libq.so");
  box.write("bench.toml",
            "[[driver]]\nname = 'q'\nprefix = 'my é'\nenv = { QUIRKS = 'version:9.9' }\n");
  const auto drivers = box.shell("mkdir 'my é/lib'; ln -s " CLBENCH_BUILD_DIR
                                 "/tests/libquirk-driver.so 'my é/lib/libq.so'; here=$PWD; cd /; "
                                 "OCL_ICD_VENDORS=/etc/OpenCL/vendors bench devices --config "
                                 "\"$here/bench.toml\" --format json")
                           .json()
                           .at("drivers");
  EXPECT_EQ(drivers.at(0)["version"], "9.9");
  EXPECT_EQ(drivers.at(0)["devices"].size(), 1U);
}

TEST(Devices, AConfiguredDriverThatHasGoneFailsTheRun) {
  const Sandbox box;
  box.write("bench.toml", pocl_driver() + "[[driver]]\nname = 'gone'\nprefix = 'nowhere'\n");
  EXPECT_EQ(box.bench({"run", "--rounds", "1", "--case", quick_case}).status, 1);
  const auto results = stored_results(box);
  EXPECT_EQ(results.at(0).status, Status::pass);
  EXPECT_EQ(results.at(1).status, Status::not_run);
  EXPECT_THAT(results.at(1).detail, HasSubstr("has no .icd file"));
  EXPECT_EQ(box.bench({"run", "--driver", "gone"}).status, 2);
}

TEST(Devices, BenchItselfDoesNotLinkOpenCL) {
  EXPECT_EQ(
      Sandbox()
          .shell(
              "for p in bench bench-worker; do ldd \"$(command -v $p)\" | grep -c libOpenCL; done")
          .out,
      "0\n1\n");
}

TEST(GetDriver, SaysWhenMicromambaIsMissing) {
  const Finished finished = Sandbox().shell(
      "mkdir bin; for p in bash realpath; do ln -s \"$(command -v $p)\" bin; done; "
      "PATH=$PWD/bin " CLBENCH_SOURCE_DIR "/scripts/get-driver pocl 7.1");
  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.err, HasSubstr("micromamba is missing"));
}

}  // namespace
}  // namespace clbench::testing
