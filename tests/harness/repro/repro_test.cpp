// From a real failure, through the database, to a program that fails without clbench.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/sandbox.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;

constexpr const char* doubling_test = R"(/*!
[config]
kernel_name: twice
[test]
global_size: 2 0 0
arg_out: 0 buffer int[2] 6 8
arg_in: 1 buffer int[2] 3 4
!*/
kernel void twice(global int* out, global int* in) { out[get_global_id(0)] = 2 * in[get_global_id(0)]; }
)";

class Repro : public ::testing::Test {
 protected:
  /// Runs one case, which must end with `status`, and returns its signature.
  std::string fail(const std::string& settings, const std::string& status,
                   const std::string& timeout = "100") {
    sandbox.write("bench.toml", settings);
    const auto row = sandbox.run({"--case", "*/mine", "--timeout", timeout}).at(0);
    EXPECT_EQ(row["status"], status) << row;
    return row["signature"];
  }

  std::string fail_kernel(const std::string& quirks, const std::string& status,
                          const std::string& timeout = "100") {
    sandbox.write("mine.cl", doubling_test);
    std::string id =
        fail(quirk_driver(quirks) + "[[kernels]]\nfiles = ['mine.cl']\n", status, timeout);
    std::filesystem::remove(sandbox.path() / "mine.cl");
    return id;
  }

  nlohmann::json repro(const std::string& id, const std::string& flags = "") const {
    const Finished finished = sandbox.shell(
        fmt::format("bench repro {} --out 'a bug' --format json --no-workaround {}", id, flags));
    EXPECT_EQ(finished.status, 0) << finished.err;
    return finished.json();
  }

  Sandbox sandbox;
};

TEST_F(Repro, AWrongResultFailsOnItsDriverAloneAfterTheFileHasGone) {
  const auto answer = repro(fail_kernel("corrupt:0,only:twice", "wrong"));
  EXPECT_EQ(answer["reproduced"], true) << answer;
  EXPECT_THAT(sandbox.read("a bug/kernel.cl"), HasSubstr("kernel void twice"));
  EXPECT_EQ(sandbox.read("a bug/input1.bin"), std::string("\3\0\0\0\4\0\0\0", 8));
  EXPECT_THAT(sandbox.read("a bug/report.md"), HasSubstr("Reproduced on quirk: wrong."));
  const Finished sound = sandbox.shell(
      "cc 'a bug/repro.c' -lOpenCL && OCL_ICD_VENDORS=/usr/lib/oclgrind/liboclgrind-rt-icd.so "
      "./a.out 0");
  EXPECT_EQ(sound.status, 0) << sound.out << sound.err;
}

TEST_F(Repro, TheReportGivesTheWorkSizesAndAWorkaround) {
  const std::string id =
      fail_kernel("replace:2 *:(1+HAS_OPTION) *,has-option:-cl-opt-disable", "wrong");
  EXPECT_EQ(sandbox.shell("bench repro --out bug " + id).status, 0);
  EXPECT_THAT(sandbox.read("bug/report.md"),
              ::testing::AllOf(::testing::ContainsRegex("twice \\| 2 \\| left to the driver"),
                               HasSubstr("cl-opt-disable")));
}

TEST_F(Repro, NeitherItNorShrinkNorADumpReplacesAUsersFile) {
  const std::string id = fail_kernel("corrupt:0,only:twice", "wrong");
  for (const auto& [command, file] :
       {std::pair{"repro --out a " + id, "a/kernel.cl"},
        {"shrink --out b " + id, "b/test.cl"},
        {"shrink --out c " + id, "c/shrinking.clrec"},
        {"run --case fill/api/f32/n:25 --dump d", "d/quirk/fill/api/f32/n:25/out.npy"}}) {
    sandbox.write("bench.toml", quirk_driver(""));
    sandbox.write(file, "mine");
    const Finished finished = sandbox.shell("bench " + command);
    EXPECT_EQ(finished.status, 2) << command;
    EXPECT_THAT(finished.err, HasSubstr(file));
    EXPECT_EQ(sandbox.read(file), "mine");
  }
}

TEST_F(Repro, SaysWhetherACrashReproducesOrCouldNotBeTried) {
  const std::string id = fail_kernel("segv:clBuildProgram,only:twice", "crash");
  EXPECT_EQ(repro(id)["reproduced"], true);
  EXPECT_THAT(sandbox.read("a bug/report.md"), HasSubstr("quirk::allocate_registers"));
  EXPECT_THAT(sandbox.shell("PATH=/nowhere " CLBENCH_BUILD_DIR "/bench repro --out bug " + id).out,
              HasSubstr("Not tried: `cc repro.c -lOpenCL` does not work here"));

  sandbox.write("bench.toml", quirk_driver("error:clCreateContext"));
  EXPECT_EQ(repro(id)["detail"],
            "Did not reproduce on quirk: repro.c ended in api_error, not crash.");
  sandbox.write("bench.toml", pocl_driver());
  EXPECT_EQ(repro(id)["detail"], "Not tried: no driver here is called quirk.");
}

TEST_F(Repro, AnExitInsideTheDriverIsNoPass) {
  EXPECT_EQ(repro(fail_kernel("exit:clBuildProgram,only:twice", "crash"))["reproduced"], true);
  EXPECT_THAT(sandbox.read("a bug/report.md"), HasSubstr("the driver called exit(0)"));
}

using FullRepro = Repro;

TEST_F(FullRepro, TheWatchdogEndsAHang) {
  const std::string id = fail_kernel("hang:clBuildProgram,only:twice", "timeout", "8");
  EXPECT_EQ(repro(id, "--timeout 0.5")["detail"], "Reproduced on quirk: timeout.");
}

TEST_F(Repro, ACommandGetsItsCommandLine) {
  const auto answer = repro(
      fail(oclgrind_driver() + "[[command]]\nname = 'mine'\nargv = ['sh', '-c', 'kill -SEGV $$']\n",
           "crash"));
  EXPECT_EQ(answer["files"], nlohmann::json::array({"report.md"}));
  EXPECT_THAT(sandbox.read("a bug/report.md"), HasSubstr("command/mine"));

  const Finished unknown = sandbox.bench({"repro", "ffffffffffff", "--out", "none"});
  EXPECT_EQ(unknown.status, 2);
  EXPECT_FALSE(exists(sandbox.path() / "none"));
}

TEST_F(Repro, TheReportHasArgumentsAndEveryBuildButNoLocalPath) {
  const std::string id = fail(pocl_driver("one") + pocl_driver("two") +
                                  "[[command]]\nname = 'mine'\n"
                                  "argv = ['sh', '-c', 'echo at $PWD/x /home/me/secret/app.py; "
                                  "exit 3', '--size=7', '/home/me/my data/in.raw']\n",
                              "wrong");
  repro(id, "--driver two");
  const std::string report = sandbox.read("a bug/report.md");
  EXPECT_THAT(report, HasSubstr("--size=7 '.../in.raw'"));
  EXPECT_THAT(report, ::testing::ContainsRegex("\\| one [^\n]*yes"));
  for (const std::string& local : {sandbox.path().string(), std::string("/home/me")})
    EXPECT_THAT(report, ::testing::Not(HasSubstr(local)));
}

TEST_F(Repro, TheProgramWarnsOnAnotherDriver) {
  repro(fail_kernel("corrupt:0,only:twice,version:9.9", "wrong"));
  EXPECT_THAT(sandbox.read("a bug/report.md"),
              ::testing::AllOf(HasSubstr("Language 9.9\n"), ::testing::Not(HasSubstr("warning"))));
  EXPECT_THAT(sandbox.shell("cc 'a bug/repro.c' -lOpenCL && ./a.out").out,
              HasSubstr("warning: this was made for another driver"));
}

}  // namespace
}  // namespace clbench::testing
