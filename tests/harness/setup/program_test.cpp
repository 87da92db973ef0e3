// `bench doctor -- PROGRAM`, and what `bench record` says of a program that found no platform.

#include "tests/harness/setup/fake_machine.hpp"

namespace clbench::testing {
namespace {

const std::string compile_app = "cc " CLBENCH_SOURCE_DIR "/tests/harness/setup/choosing_app.c ";

TEST(DoctorProgram, NoticesAFallBackToTheCpuAndMendsIt) {
  FakeMachine machine;
  machine.add_driver("cpu");
  EXPECT_THAT(machine.doctor("-- choosing-app any"), ElementsAre("warning cpu-fallback"));
  EXPECT_THAT(machine.doctor("-- choosing-app gpu"), ElementsAre("error gpu-wanted"));
  machine.add_driver("gpu", "gpu=0x10de");
  EXPECT_THAT(machine.doctor("-- choosing-app any"), IsEmpty());
  ASSERT_THAT(machine.doctor("-- choosing-app first"), ElementsAre("warning cpu-fallback"));
  const Finished mended = machine.shell("export HOME=$PWD\n" + machine.findings[0].remedy +
                                        "\nbench doctor -- choosing-app first");
  EXPECT_THAT(mended.out, HasSubstr("used libgpu.so"));
}

TEST(DoctorProgram, BlamesAPlatformWithNoDeviceOnlyIfTheProgramWorksWithoutIt) {
  FakeMachine machine;
  machine.add_driver("cpu");
  machine.add_driver("idle", "needs=A_GPU");
  EXPECT_THAT(machine.doctor("-- choosing-app gpu"), ElementsAre("error gpu-wanted"));
  ASSERT_THAT(machine.doctor("-- choosing-app first"),
              ElementsAre("error platform-without-device"));
  EXPECT_THAT(machine.findings[0].message, HasSubstr("libidle.so"));
  machine.must("export HOME=$PWD\n" + machine.findings[0].remedy + "\nchoosing-app first");
}

TEST(DoctorProgram, NamesAStubThatHidesTheLoader) {
  FakeMachine machine;
  machine.add_driver("cpu");
  machine.write("stub.c",
                "int clGetPlatformIDs(void) { return -1; } void clGetDeviceIDs(void) {}\n");
  machine.write("app.c",
                "int clGetPlatformIDs(int, void*, int*);\n"
                "int main(void) { int count; return clGetPlatformIDs(0, 0, &count) != 0; }");
  machine.must("cc -shared stub.c -o libOpenCL.so; cc app.c -L. -lOpenCL -Wl,-rpath,$PWD -o app");
  ASSERT_THAT(machine.doctor("-- ./app"), ElementsAre("error loader-broken"));
  machine.must("export OCL_ICD_VENDORS=$PWD/vendors\n" + machine.findings[0].remedy + "\n./app");
}

TEST(DoctorProgram, NamesATemporaryFolderThatADriverCannotWrite) {
  FakeMachine machine;
  machine.add_driver("cpu", "unless=TMP");
  ASSERT_THAT(machine.doctor("-- env TMP=/gone choosing-app first"),
              ElementsAre("error variable-breaks"));
  EXPECT_EQ(machine.findings[0].remedy, "unset TMP");
}

TEST(DoctorProgram, KnowsTheCauseFromWhatADriverWrites) {
  for (const auto& [words, finding] :
       Properties{{"fatal error: cannot open file '/usr/lib/clc/gfx1.bc'", "built-ins-missing"},
                  {"open(/dev/mem): Operation not permitted", "device-permission"}}) {
    FakeMachine machine;
    machine.add_driver("a", "refuses=" + words);
    EXPECT_THAT(machine.examine(), ElementsAre("error " + finding));
  }
}

TEST(DoctorProgram, SeesTheEnvironmentThatAWrapperSets) {
  FakeMachine machine;
  machine.add_driver("cpu");
  EXPECT_THAT(machine.doctor("-- sh -c 'export OCL_ICD_VENDORS=/nowhere; choosing-app first'"),
              ElementsAre("error variable-hides"));
}

TEST(DoctorProgram, NothingIsAnErrorIfTheProgramWorks) {
  FakeMachine machine;
  machine.add_driver("a", "refuses");
  EXPECT_THAT(machine.doctor("-- choosing-app first"), ElementsAre("warning kernel-fails"));
}

TEST(DoctorProgram, NamesTheLibraryThatAProgramCannotFind) {
  FakeMachine machine;
  machine.add_driver("cpu");
  machine.must(compile_app + "-DLOADER='\"libOpenCL.so.7\"' -o by-name");
  ASSERT_THAT(machine.doctor("-- ./by-name first"), ElementsAre("error loader-missing"));
  machine.must("export HOME=$PWD OCL_ICD_VENDORS=$PWD/vendors; " + machine.findings[0].remedy +
               "; ./by-name first");
  machine.must("cp lib/libcpu.so libblas9.so; " + compile_app +
               "-L. -Wl,--no-as-needed -lblas9 -lOpenCL -o linked");
  ASSERT_THAT(machine.doctor("-- ./linked first"), ElementsAre("error dependency-missing"));
  EXPECT_THAT(machine.findings[0].message, HasSubstr("libblas9.so"));
}

TEST(DoctorProgram, NamesALoaderThatIsTooOldForTheProgram) {
  FakeMachine machine;
  machine.add_driver("cpu");
  machine.write("new.c",
                "void* clSVMAlloc(void*, long, long, int);\n"
                "int main(void) { return !clSVMAlloc(0, 0, 0, 0); }");
  machine.must("cc new.c -lOpenCL -Wl,-rpath,$PWD -o new; cp " PLAIN_LOADER " .");
  ASSERT_THAT(machine.doctor("-- ./new"), ElementsAre("error loader-too-old"));
  EXPECT_THAT(machine.findings[0].message, HasSubstr("OPENCL_2.0"));
}

TEST(DoctorProgram, AProgramThatIsAbsentOrNeverCallsIsSaidToBe) {
  FakeMachine machine;
  machine.add_driver("cpu");
  EXPECT_THAT(machine.doctor("--seconds 0.2 -- sleep 100"), ElementsAre("warning opencl-unused"));
  const Finished absent = machine.shell("bench doctor -- ./absent");
  EXPECT_EQ(absent.status, 2);
  EXPECT_THAT(absent.err, HasSubstr("./absent: there is no such program"));
}

TEST(DoctorProgram, ARecordingKeepsWhyNoPlatformWasFound) {
  const FakeMachine machine;
  machine.write("vendors/absent.icd", "/gone/libabsent.so\n");
  const Finished recorded =
      machine.shell("OCL_ICD_VENDORS=$PWD/vendors bench record --out a.clrec -- choosing-app any");
  EXPECT_THAT(recorded.err, HasSubstr("absent.icd names the library /gone/libabsent.so"));
  EXPECT_EQ(machine.shell("bench show a.clrec --format json").json()["setup_findings"][0]["kind"],
            "library-missing");
}

}  // namespace
}  // namespace clbench::testing
