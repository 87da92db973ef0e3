// Each check of loaders and drivers meets a set-up that is really broken in its way.

#include "tests/harness/setup/fake_machine.hpp"

namespace clbench::testing {
namespace {

const std::string driver_source = CLBENCH_SOURCE_DIR "/tests/harness/setup/fake_driver.c";

/// Builds lib/libneedy.so, a driver that needs version 2 of libdep.so, and both versions of that.
void add_needy_driver(const FakeMachine& machine, const std::string& link_options) {
  machine.write("dep.c", "int dep(void) { return 1; }");
  machine.write("use.c", "int dep(void); int use(void) { return dep(); }");
  machine.write("vendors/needy.icd", machine.at("lib/libneedy.so"));
  machine.must(R"(mkdir -p lib v1 v2; for v in 1 2; do echo "DEP_$v { dep; };" > map
      cc -shared -fPIC dep.c -Wl,--version-script=map,-soname=libdep.so -o v$v/libdep.so; done
      cc -w -shared -fPIC use.c -Lv2 -ldep -o lib/libneedy.so )" +
               driver_source + ' ' + link_options);
}

TEST(Doctor, ASoundMachineGetsAFewLinesInEachFormat) {
  FakeMachine machine;
  machine.add_driver("cpu");
  machine.add_driver("idle", "needs=NOTHING", "lib/libRusticlOpenCL.so.1");
  EXPECT_THAT(machine.examine(), IsEmpty());
  const Finished text = machine.shell("HOME=$PWD bench doctor");
  EXPECT_EQ(text.status, 0) << text.out;
  EXPECT_THAT(text.out, HasSubstr("runs a kernel"));
  const std::string markdown =
      machine
          .shell(
              "HOME=$PWD MINE=secret CUDA_TOKEN=secret POCL_DEBUG=0 bench doctor --format markdown")
          .out;
  EXPECT_THAT(markdown, HasSubstr("DEBUG=0"));
  EXPECT_THAT(markdown, ::testing::Not(HasSubstr("secret")));
}

TEST(Doctor, NoDriverOrNoDeviceIsAnErrorWithTheSystemsPackage) {
  FakeMachine machine;
  machine.write("etc/os-release", "ID=\"rocky\"\nID_LIKE=\"rhel centos\"\n");
  ASSERT_THAT(machine.examine(), ElementsAre("error no-driver"));
  EXPECT_THAT(machine.findings[0].remedy, HasSubstr("dnf install pocl"));
  machine.add_driver("idle", "needs=NOTHING");
  EXPECT_THAT(machine.examine(), ElementsAre("error no-device"));
}

TEST(Doctor, ABrokenDriverIsAnErrorOnlyIfNoOtherWorks) {
  FakeMachine machine;
  machine.write("vendors/it's gone.icd", "/gone/$(touch owned).so\n");
  EXPECT_THAT(machine.examine(), ElementsAre("error library-missing"));
  machine.add_driver("cpu");
  ASSERT_THAT(machine.examine(), ElementsAre("warning library-missing"));
  machine.must("sudo() { \"$@\"; }\n" + machine.findings[0].remedy);
  EXPECT_THAT(machine.examine(), IsEmpty());
  EXPECT_FALSE(exists(machine.path() / "owned"));
}

TEST(Doctor, NamesWhatIsWrongWithALibrary) {
  FakeMachine machine;
  machine.add_driver("a");
  std::string bytes = machine.read("lib/liba.so");
  machine.write("lib/liba.so", bytes.substr(0, 100));
  EXPECT_THAT(machine.examine(), ElementsAre("error library-broken"));
  bytes[18] = 21;
  machine.write("lib/liba.so", bytes);
  ASSERT_THAT(machine.examine(), ElementsAre("error wrong-architecture"));
  EXPECT_THAT(machine.findings[0].message, HasSubstr("PowerPC"));
  machine.write("vendors/a.icd", "libm.so.6");
  EXPECT_THAT(machine.examine(), ElementsAre("error not-a-driver"));
}

TEST(Doctor, MendsAnIcdFileAsEditorsSaveIt) {
  FakeMachine machine;
  machine.add_driver("a");
  const std::string library = machine.at("lib/liba.so");
  for (const std::string& text : {library + "\r\n", "\xef\xbb\xbf" + library, library + " \n"}) {
    machine.write("vendors/a.icd", text);
    ASSERT_THAT(machine.examine(), ElementsAre("error icd-malformed")) << text;
    machine.must("sudo() { \"$@\"; }\n" + machine.findings[0].remedy);
    EXPECT_EQ(machine.read("vendors/a.icd"), library + '\n');
  }
  machine.write("vendors/a.icd", "");
  EXPECT_THAT(machine.examine(), ElementsAre("error icd-malformed"));
  machine.must("ln -sf gone vendors/a.icd");
  EXPECT_THAT(machine.examine(), ElementsAre("error icd-malformed"));
}

TEST(Doctor, NamesADependencyThatIsMissingOffThePathOrTooOld) {
  FakeMachine machine;
  add_needy_driver(machine, "");
  ASSERT_THAT(machine.examine(), ElementsAre("error dependency-missing"));
  EXPECT_THAT(machine.findings[0].remedy, HasSubstr("search libdep.so"));
  const Properties old{{"LD_LIBRARY_PATH", machine.at("v1")}};
  ASSERT_THAT(machine.examine(old), ElementsAre("error library-too-old"));
  EXPECT_THAT(machine.findings[0].message, HasSubstr("DEP_2"));
  machine.must("cp v2/libdep.so lib");
  ASSERT_THAT(machine.examine(), ElementsAre("error dependency-missing"));
  EXPECT_THAT(machine.findings[0].remedy, HasSubstr("LD_LIBRARY_PATH=" + machine.at("lib")));
  ASSERT_THAT(machine.examine(old), ElementsAre("error library-too-old"));
  EXPECT_THAT(machine.findings[0].remedy, HasSubstr("LD_PRELOAD=" + machine.at("lib/libdep.so")));
}

TEST(Doctor, FindsTheOldLibraryThatAVariableOrTheProgramBrings) {
  FakeMachine machine;
  add_needy_driver(machine, "-Wl,--enable-new-dtags,-rpath,$PWD/v2");
  EXPECT_THAT(machine.examine(), IsEmpty());
  ASSERT_THAT(machine.examine({{"LD_LIBRARY_PATH", machine.at("v1")}}),
              ElementsAre("error library-shadowed"));
  EXPECT_THAT(machine.findings[0].message, HasSubstr("v1/libdep.so"));
  // A C++ program does this to a driver that needs a newer libstdc++ than the system's.
  machine.must("cc use.c " CLBENCH_SOURCE_DIR
               "/tests/harness/setup/choosing_app.c -Lv1 -ldep -lOpenCL -Wl,-rpath,$PWD/v1 -o app");
  ASSERT_THAT(machine.doctor("-- ./app any"), ElementsAre("error library-too-old"));
  machine.must(machine.findings[0].remedy + "; ldd app | grep -q v2/libdep");
}

TEST(Doctor, NamesTheLibraryThatADriverOpensInSilence) {
  FakeMachine machine;
  machine.add_driver("intel", "opens=libtbb.so.99", "lib/libintelocl.so");
  ASSERT_THAT(machine.examine(), ElementsAre("error dependency-missing"));
  EXPECT_THAT(machine.findings[0].message, HasSubstr("libtbb.so.99"));
  machine.add_library("opt/tbb/lib/libtbb.so.99");
  ASSERT_THAT(machine.examine(), ElementsAre("error dependency-missing"));
  EXPECT_THAT(machine.findings[0].remedy, HasSubstr("opt/tbb/lib"));
}

TEST(Doctor, FindsTheDriverThatTakesTheRestWithIt) {
  FakeMachine machine;
  machine.add_driver("good");
  machine.add_driver("bad", "crash");
  ASSERT_THAT(machine.examine(), ElementsAre("error driver-crashes"));
  EXPECT_THAT(machine.findings[0].remedy, HasSubstr("bad.icd.disabled"));
  machine.must("rm vendors/good.icd; echo hang > lib/libbad.so.does");
  EXPECT_THAT(machine.examine({}, 1), ElementsAre("error driver-hangs"));
}

TEST(Doctor, FindsTwoDriversThatFailOnlyTogether) {
  for (const auto& [text, kind] :
       {std::pair{"CommandLine Error: Option 'h' registered more than once!", "error two-llvms"},
        {"trouble", "error drivers-conflict"}}) {
    FakeMachine machine;
    machine.add_driver("bystander");
    for (const char* name : {"one", "two"}) machine.add_driver(name, std::string("clash=") + text);
    ASSERT_THAT(machine.examine(), ElementsAre(kind));
    EXPECT_THAT(machine.findings[0].message, ::testing::ContainsRegex("one.icd and .*two.icd"));
  }
}

TEST(Doctor, QuotesTheLogOfADriverThatBuildsNothing) {
  FakeMachine machine;
  machine.add_driver("a", "refuses");
  ASSERT_THAT(machine.examine(), ElementsAre("error kernel-fails"));
  EXPECT_THAT(machine.findings[0].message, HasSubstr("no compiler today"));
}

TEST(Doctor, FindsADriverThatTheLoaderIsNotToldOf) {
  FakeMachine machine;
  machine.add_library("opt/rocm-6/lib/libamdocl64.so", "gpu=0x1002");
  EXPECT_THAT(machine.examine(), ElementsAre("error icd-missing"));
  machine.write("usr/local/etc/OpenCL/vendors/amd.icd",
                machine.at("opt/rocm-6/lib/libamdocl64.so"));
  ASSERT_THAT(machine.examine(), ElementsAre("error driver-not-registered"));
  machine.must("sudo() { \"$@\"; }\n" + machine.findings[0].remedy);
  EXPECT_THAT(machine.examine(), IsEmpty());
}

TEST(Doctor, ProvesWhichVariableHidesADeviceOrIsNeeded) {
  FakeMachine machine;
  machine.add_driver("rusticl", "needs=RUSTICL_ENABLE", "lib/libRusticlOpenCL.so.1");
  EXPECT_THAT(machine.examine(), ElementsAre("error variable-needed"));
  machine.add_driver("nvidia", "gpu=0x10de\nunless=CUDA_VISIBLE_DEVICES",
                     "lib/libnvidia-opencl.so.1");
  EXPECT_THAT(machine.examine({{"CUDA_CACHE_MAXSIZE", "1"}}), IsEmpty());
  machine.must("rm vendors/rusticl.icd");
  ASSERT_THAT(machine.examine({{"CUDA_VISIBLE_DEVICES", ""}}), ElementsAre("error variable-hides"));
  EXPECT_EQ(machine.findings[0].remedy, "unset CUDA_VISIBLE_DEVICES");
  ASSERT_THAT(machine.examine({{"OCL_ICD_VENDORS", "/usr/lib"}}),
              ElementsAre("error variable-hides"));
  EXPECT_EQ(machine.findings[0].remedy, "unset OCL_ICD_VENDORS");
  machine.write("lib/libnvidia-opencl.so.1.does", "unless=CUDA_ODD\n");
  EXPECT_THAT(machine.examine({{"CUDA_ODD", "1"}}), ElementsAre("error variable-breaks"));
}

TEST(Doctor, FindsWhatKeepsPoclFromRunningAKernel) {
  FakeMachine machine;
  machine.must("cp /etc/OpenCL/vendors/pocl.icd vendors; touch file");
  ASSERT_THAT(machine.examine({{"PATH", "/nowhere"}}), ElementsAre("error linker-missing"));
  EXPECT_THAT(machine.findings[0].remedy, HasSubstr("export PATH"));
  EXPECT_THAT(machine.examine({{"POCL_CACHE_DIR", machine.at("file/cache")}}),
              ElementsAre("error cache-unwritable"));
  EXPECT_THAT(machine.examine(), IsEmpty());
  machine.must("find home -name '*.so' -exec truncate -s 200 {} +");
  ASSERT_THAT(machine.examine(), ElementsAre("error cache-damaged"));
  EXPECT_THAT(machine.findings[0].remedy, HasSubstr("pocl.damaged"));
}

TEST(Doctor, WarnsOfFilesInACacheThatAreCutShort) {
  FakeMachine machine;
  machine.add_driver("pocl", "", "lib/libpocl.so.2");
  machine.add_library("home/.cache/pocl/AB/CD/whole.so");
  EXPECT_THAT(machine.examine(), IsEmpty());
  machine.must("truncate -s -1 home/.cache/pocl/AB/CD/whole.so");
  EXPECT_THAT(machine.examine(), ElementsAre("warning cache-damaged"));
}

TEST(Doctor, NamesALoaderThatIsBrokenOrOlderThanItsDriver) {
  FakeMachine machine;
  machine.add_library("liba.so");
  const Properties environment{{"LD_LIBRARY_PATH", machine.path()},
                               {"OCL_ICD_FILENAMES", machine.at("liba.so")}};
  machine.must("cp " PLAIN_LOADER " .");
  EXPECT_THAT(machine.examine(environment), ElementsAre("warning loader-too-old"));
  machine.write("libOpenCL.so.1", "");
  EXPECT_THAT(machine.examine(environment), ElementsAre("error loader-broken"));
}

TEST(Doctor, SaysThatCondasLoaderSeesNoDriverAndSoDoesDevices) {
  FakeMachine machine;
  // Conda's loader is the same, but has another folder written into it.
  machine.must(
      "mkdir -p env/lib env/conda-meta; sed "
      "'s,/etc/OpenCL/vendors,/env/OpenCL/vendors,' " CLBENCH_LIBRARY_DIR
      "/libOpenCL.so.1 > env/lib/libOpenCL.so.1");
  const std::string conda = "HOME=$PWD CONDA_PREFIX=$PWD/env ";
  EXPECT_THAT(machine.shell(conda + "bench devices --driver pocl").out,
              HasSubstr("env/lib/libOpenCL.so.1 cannot"));
  EXPECT_THAT(machine.shell("bench devices --driver pocl").out, ::testing::Not(HasSubstr("note")));
  const Finished program =
      machine.shell(conda + "bench doctor -- env LD_LIBRARY_PATH=env/lib choosing-app any");
  EXPECT_EQ(program.status, 1);
  EXPECT_THAT(program.out, HasSubstr("(driver-not-registered)"));
  EXPECT_THAT(program.out, HasSubstr("looks only in /env/OpenCL/vendors"));
  supervisor::Supervisor supervisor;
  const auto findings =
      setup::examine(supervisor, {.environment = {{"CONDA_PREFIX", machine.at("env")},
                                                  {"HOME", machine.path()}},
                                  .run_kernels = false,
                                  .root = machine.path()})
          .findings;
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_THAT(findings[0].remedy, HasSubstr("ocl-icd-system"));
}

TEST(Doctor, AMissingLoaderIsNamedWithTheOneOffThePath) {
  FakeMachine machine;
  supervisor::Supervisor supervisor;
  const setup::Request request{.loader = "libOpenCL.so.9", .root = machine.path()};
  EXPECT_THAT(setup::examine(supervisor, request).findings.at(0).remedy, HasSubstr("ocl-icd"));
  machine.write("usr/local/cuda/lib64/libOpenCL.so.1", "");
  EXPECT_THAT(setup::examine(supervisor, request).findings.at(0).remedy, HasSubstr("cuda/lib64"));
}

}  // namespace
}  // namespace clbench::testing
