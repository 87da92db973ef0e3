#include <gmock/gmock.h>

#include "tests/harness/stored.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

/// A suite that does what the file `script` says.
const std::string scripted_suite = shell_entry("s", ". ./script", "timed = false");

Finished run_suite(const Sandbox& box, const std::string& script,
                   const std::string& settings = "") {
  box.write("script", script);
  box.write("bench.toml", pocl_driver() + scripted_suite + settings);
  return box.shell("bench run --suite user --retries 0 --format json");
}

std::string expect_entry(const std::string& id, const std::string& glob = "*") {
  return fmt::format("[[expect]]\ncase = '{}'\nsignature = '{}'\n", glob, id);
}

std::string signature_in(const Finished& run, const std::string& id) {
  const nlohmann::json rows = run.json()["results"];
  for (const auto& row : rows) {
    if (row["case"] == id) return row["signature"];
  }
  return "no such row";
}

TEST(Suites, ASecondFailureDoesNotHideBehindAKnownOne) {
  const Sandbox box;
  const std::string one = R"(printf '1..2\nnot ok 1 a\nok 2 b\n'; exit 1)";
  const Finished first = run_suite(box, one);
  EXPECT_EQ(first.status, 1);
  const std::string known = expect_entry(signature_in(first, "command/s/a"));
  EXPECT_EQ(run_suite(box, one, known).status, 0);
  EXPECT_EQ(box.shell("bench gate").status, 0);
  EXPECT_EQ(run_suite(box, "printf '1..2\\nnot ok 1 a\\nnot ok 2 b\\n'; exit 1", known).status, 1);
  EXPECT_THAT(box.shell("bench compare @2 @3").out, ::testing::ContainsRegex("broke +command/s/b"));
  EXPECT_EQ(box.shell("bench gate").status, 1);
}

TEST(Suites, ACrashKeepsItsRowsAndLeavesTheRestMissing) {
  const Sandbox box;
  const std::string known = expect_entry(
      signature_in(run_suite(box, R"(printf '1..3\nok 1 a\nnot ok 2 b\nok 3 c\n'; exit 1)"),
                   "command/s/b"),
      "command/s/*");
  box.shell("bench gate");
  const std::string crash = "printf '1..3\\nok 1 a\\n'; kill -SEGV $$";
  const Finished crashed = run_suite(box, crash, known);
  const auto results = stored_results(box);
  ASSERT_EQ(results.size(), 2U);
  EXPECT_FALSE(results[0].failures.at(0).threads.empty());
  EXPECT_EQ(result_of(results, "command/s/a").status, Status::pass);
  EXPECT_EQ(crashed.json()["missing"].size(), 2U);
  EXPECT_TRUE(crashed.json()["fixed"].empty());
  for (const char* sides : {"@1 @2", "pocl@1 pocl"}) {
    const std::string compared = box.shell(std::string("bench compare ") + sides).out;
    EXPECT_THAT(compared, ::testing::ContainsRegex("missing +command/s/b"));
    EXPECT_THAT(compared, Not(HasSubstr("fixed")));
  }
  const Finished gate = box.shell("bench gate");
  EXPECT_EQ(gate.status, 1);
  EXPECT_THAT(gate.out, Not(HasSubstr("no longer fail")));
  // Once the crash is accepted, the tests behind it fail no night.
  const Finished accepted =
      run_suite(box, crash, known + expect_entry(signature_in(crashed, "command/s")));
  EXPECT_EQ(accepted.json()["missing"].size(), 2U);
  EXPECT_EQ(box.shell("bench gate").status, 0);
}

TEST(Suites, LostResultsAreAnErrorAndAnUnexplainedExitIsWrong) {
  const auto results = command_results(
      Sandbox(), shell_entry("absent", "true {clbench.out}/junit.xml") +
                     shell_entry("cut", "echo \"<testsuite><testc\" >$CLBENCH_OUT/r") +
                     shell_entry("empty", ": >$CL_CONFORMANCE_RESULTS_FILENAME") +
                     shell_entry("short", "echo 1..2; echo ok 1") +
                     shell_entry("died", "echo 1..2; echo not ok 1; exit 1") +
                     shell_entry("odd", "echo 1..1; echo ok 1; exit 1"));
  EXPECT_EQ(result_of(results, "command/absent").detail, "it did not write junit.xml");
  for (const char* id : {"command/absent", "command/cut", "command/empty", "command/short"})
    EXPECT_EQ(result_of(results, id).status, Status::error) << id;
  for (const char* id : {"command/died", "command/odd"})
    EXPECT_EQ(result_of(results, id).status, Status::wrong) << id;
}

TEST(Suites, GoogleTestsOwnFileGivesRows) {
  const auto results = command_results(
      Sandbox(),
      fmt::format("[[command]]\nname = 'g'\ntimed = false\nargv = ['{}', '--gtest_filter=Tap.*', "
                  "'--gtest_output=xml:{{clbench.out}}/g.xml']\n",
                  std::filesystem::canonical("/proc/self/exe").string()));
  const Result& test = result_of(results, "command/g/Tap/SaysWhenItStoppedEarly");
  EXPECT_EQ(test.status, Status::pass);
  EXPECT_EQ(test.attempts, 1);
  EXPECT_FALSE(results.front().timing);
}

TEST(Suites, FilesAreKeptWithAFailureWithinTheirLimit) {
  const Sandbox box;
  box.write("secret", "s");
  const std::string files =
      "ln -s $PWD/secret $CLBENCH_OUT/link; cd $CLBENCH_OUT; mkdir d; echo x >d/a; mkfifo p; "
      "truncate -s 17M big; ";
  run_suite(box, files + "echo 1..1; echo ok");
  EXPECT_EQ(box.shell("bench files --out left").status, 2);
  const Finished run = run_suite(box, files + "echo 1..1; echo not ok 1 a");
  EXPECT_EQ(box.shell("bench merge bench.db --db copy.db && bench files --db copy.db --out left "
                      ">&2 && find left/pocl -type f | sort | tr '\\n' ' ' >list")
                .status,
            0);
  EXPECT_EQ(box.read("list"), "left/pocl/command/s/clbench-left-out.txt left/pocl/command/s/d/a ");
  EXPECT_THAT(box.read("left/pocl/command/s/clbench-left-out.txt"), HasSubstr("big ("));
  box.shell("bench repro --out bug " + signature_in(run, "command/s/a"));
  EXPECT_EQ(box.read("bug/out/d/a"), "x\n");
}

TEST(Programs, RunWithNoSettingsAndWithTheirArgumentsUntouched) {
  const Sandbox box;
  box.write("bench.toml", pocl_driver());
  const Finished run = box.shell(
      R"(bench run --retries 0 -- /bin/sh -c 'echo "$@" >seen; exit 3' - '[a,b]' --help -- {clbench.driver})");
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(box.read("seen"), "[a,b] --help -- pocl\n");
  const Result result = stored_results(box).at(0);
  EXPECT_EQ(result.case_id, "command/sh");
  EXPECT_EQ(box.shell("rm seen; " + result.command + "; cat seen >&2").err.ends_with("pocl\n"),
            true);
  for (const char* bad : {"bench run --", "bench run true", "bench run --suite smoke -- true"})
    EXPECT_EQ(box.shell(bad).status, 2) << bad;
}

TEST(Programs, HaveTheirOwnTimeoutAndMetrics) {
  const auto results = command_results(
      Sandbox(), shell_entry("slow", "sleep 600", "timeout = 0.2") +
                     shell_entry("peak", "echo copy : 40.5",
                                 "timed = false\nmetrics = { copy = { pattern = 'copy : (.*)', "
                                 "unit = 'GB/s' }, gone = { pattern = 'x(y)', unit = 's' } }"));
  EXPECT_EQ(result_of(results, "command/slow").detail, "still running after 0.2 s");
  EXPECT_FALSE(result_of(results, "command/peak").timing);
  const Result& copy = result_of(results, "command/peak/copy");
  EXPECT_NEAR(copy.timing->work.bytes / median_ns(copy).value_or(0), 40.5, 1e-4);
  EXPECT_EQ(copy.timing->rounds.size(), 2U);
  EXPECT_EQ(result_of(results, "command/peak/gone").status, Status::error);
}

TEST(Programs, StartEachAttemptWithAnEmptyCacheUnlessTheSettingsNameOne) {
  const Sandbox box;
  const std::string once = "mkdir -p $XDG_CACHE_HOME && mkdir $XDG_CACHE_HOME/app";
  const auto results =
      command_results(box, shell_entry("own", once) +
                               shell_entry("named", once, "env = { XDG_CACHE_HOME = 'cache' }"));
  EXPECT_EQ(results.at(0).status, Status::pass);
  EXPECT_EQ(results.at(1).status, Status::wrong);
}

TEST(Programs, AreNotReportedUnderADriverThatTheyDidNotLoad) {
  const Sandbox box;
  box.write("app.c",
            "int clGetPlatformIDs(unsigned, void*, unsigned*);\nint main(void) { unsigned n; "
            "return clGetPlatformIDs(0, 0, &n); }");
  ASSERT_EQ(box.shell("cc app.c -lOpenCL -o app").status, 0);
  const auto results =
      results_of(box,
                 oclgrind_driver() + shell_entry("obeys", "./app") +
                     shell_entry("chooses", "env -u OCL_ICD_VENDORS -u OPENCL_VENDOR_PATH ./app") +
                     shell_entry("none", "true"),
                 "--suite user");
  EXPECT_EQ(results.at(0).status, Status::pass);
  EXPECT_EQ(results.at(0).detail, "");
  EXPECT_EQ(results.at(1).status, Status::error);
  EXPECT_THAT(results.at(1).detail, HasSubstr("in place of"));
  EXPECT_EQ(results.at(2).detail, "it was not seen to load the driver");
}

TEST(Programs, MayLoadATracerBesideTheDriverButNoSecondDriver) {
  const Sandbox box;
  box.write("app.c",
            "#include <dlfcn.h>\nint clGetPlatformIDs(unsigned, void*, unsigned*);\n"
            "int main(int argc, char** argv) { unsigned n;\n"
            "  return clGetPlatformIDs(0, 0, &n) || !dlopen(argv[1], RTLD_NOW); }");
  // Both export the whole API, as Intel's runtime does, and neither exports the ICD's entry point.
  box.write("library.c",
            "void clEnqueueNDRangeKernel(void) {}\n"
            "const char* clGetExtensionFunctionAddress(void) { return KNOWS; }");
  ASSERT_EQ(box.shell("cc app.c -lOpenCL -o app && "
                      "cc -shared -fPIC library.c -DKNOWS=0 -o tracer.so && "
                      "cc -shared -fPIC library.c -DKNOWS='\"clIcdGetPlatformIDsKHR\"' -o icd.so")
                .status,
            0);
  const auto results = results_of(box,
                                  pocl_driver() + shell_entry("a-tracer", "./app ./tracer.so") +
                                      shell_entry("b-driver", "./app ./icd.so"),
                                  "--suite user");
  EXPECT_EQ(results.at(0).status, Status::pass);
  EXPECT_EQ(results.at(1).status, Status::error);
  EXPECT_THAT(results.at(1).detail, HasSubstr("icd.so as well as"));
}

TEST(Devices, ShowTheirExtensionsAndFeatures) {
  const Sandbox box;
  box.write("bench.toml", pocl_driver());
  EXPECT_THAT(box.shell("bench devices --details").out, HasSubstr("cl_khr_fp64"));
  const auto device = box.shell("bench devices --format json").json()["drivers"][0]["devices"][0];
  EXPECT_THAT(device["extensions"].dump(), HasSubstr("cl_khr_fp64"));
  EXPECT_THAT(device["features"].dump(), HasSubstr("__opencl_c_"));
}

}  // namespace
}  // namespace clbench::testing
