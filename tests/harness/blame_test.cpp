// Neither a device's limits nor a test's mistakes are a driver's bugs.
#include "plans/build_excuse.hpp"
#include "tests/harness/stored.hpp"

#include <gmock/gmock.h>

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;

/// A test of `kernel void k(global int* out` and then `rest`, which is to leave 1 in `*out`.
void write_test_of(const Sandbox& box, const std::string& name, const std::string& config,
                   const std::string& arguments, const std::string& rest,
                   const std::string& attributes = "") {
  box.write(name + ".cl",
            fmt::format("/*!\n[config]\nkernel_name: k\n{}\n[test]\narg_out: 0 buffer int[1] "
                        "1\n{}\n!*/\nkernel {} void k(global int* out{}\n",
                        config, arguments, attributes, rest));
}

std::vector<Result> kernel_results(const Sandbox& box, const std::string& driver) {
  return results_of(box, driver + all_kernel_tests, "--suite user --rounds 1 --retries 0 --jobs 1");
}

void expect_end(const std::vector<Result>& results, const std::string& name, Status status,
                const char* words) {
  const Result& result = result_of(results, "kernel/" + name);
  EXPECT_EQ(result.status, status) << name << ": " << result.detail;
  EXPECT_THAT(result.detail, HasSubstr(words));
}

TEST(Blame, ATestBeyondTheDevicesLimitsIsASkipThatNamesThem) {
  const Sandbox box;
  write_test_of(box, "local", "", "arg_in: 1 int 0",
                ", int i) { volatile local int tile[1 << 26]; tile[i] = 1; *out = tile[i]; }");
  write_test_of(box, "uneven", "build_options: -cl-std=CL3.0\nglobal_size: 5\nlocal_size: 2", "",
                ") { *out = 1; }");
  write_test_of(box, "image", "",
                "arg_in: 1 image float4 repeat 1 image_type 2d image_width 65536 image_height 1 "
                "image_channel_order RGBA image_channel_data_type FLOAT",
                ", read_only image2d_t in) { *out = 1; }");
  write_test_of(box, "feature", "require_device_features: int64 pipes", "", ") { *out = 1; }");
  write_kernel_test(box, "sub-groups", "*out = sub_group_reduce_add(1);");
  write_test_of(box, "collective", "build_options: -cl-std=CL3.0", "",
                ") { *out = work_group_reduce_add(1); }");
  write_test_of(box, "listed", "clc_version_min: 30\nrequire_device_features: int64", "",
                ") { *out = 1; }");
  const auto results = kernel_results(box, pocl_driver());
  expect_end(results, "local", Status::skip, "CL_DEVICE_LOCAL_MEM_SIZE");
  expect_end(results, "uneven", Status::skip, "uneven work-groups");
  expect_end(results, "image", Status::skip, "CL_DEVICE_IMAGE2D_MAX_WIDTH");
  expect_end(results, "feature", Status::skip, "pipes");
  expect_end(results, "sub-groups", Status::skip, "cl_khr_subgroups");
  expect_end(results, "collective", Status::skip, "work_group_collective_functions");
  expect_end(results, "listed", Status::pass, "");
}

TEST(Blame, AnEmbeddedDeviceSkipsOnlyWhatNeeds64BitIntegers) {
  const Sandbox box;
  write_kernel_test(box, "narrow");
  write_kernel_test(box, "wide", "*out = (long)1;");
  write_kernel_test(box, "broken", "*out = 1 1;");
  const auto results = kernel_results(box, quirk_driver("embedded"));
  expect_end(results, "narrow", Status::pass, "");
  expect_end(results, "wide", Status::skip, "64-bit integers");
  expect_end(results, "broken", Status::build_error, "");
}

TEST(Blame, ADeviceWithNoCompilerRunsWhatNeedsNone) {
  const auto results = results_of(
      Sandbox(), quirk_driver("no-compiler"),
      fmt::format("--rounds 1 --case 'probe/*' --case {} --case {}", quick_case, kernel_case));
  for (const Result& result : results) {
    if (result.status != Status::pass) {
      EXPECT_THAT(result.detail, ::testing::ContainsRegex("^needs a (compiler|platform)"))
          << result.case_id;
    }
  }
  EXPECT_EQ(result_of(results, quick_case).status, Status::pass);
  EXPECT_EQ(result_of(results, kernel_case).status, Status::skip);
}

TEST(Blame, ADriverMayRefuseOnlyTheKnownBugsThatTheSpecificationLetsIt) {
  EXPECT_EQ(quirky_result("reject:kernel", "", "kernel/goto-into-barrier-loop").status,
            Status::skip);
  EXPECT_EQ(quirky_result("error:clEnqueueNDRangeKernel:-5", "", "kernel/big-private-array").status,
            Status::skip);
  EXPECT_EQ(quirky_result("reject:kernel", "", "kernel/abs-of-least-int").status,
            Status::build_error);
}

TEST(Blame, GuardZonesKeepTheBaseAlignment) {
  EXPECT_EQ(quirky_result("align:16384").status, Status::pass);
}

TEST(Blame, ATestsOwnMistakeIsAnError) {
  const Sandbox box;
  write_test_of(box, "size", "", "arg_in: 1 int 3", ", long n) { *out = n - 2; }");
  write_test_of(box, "kind", "", "arg_in: 1 buffer int[1] 1", ", long n) { *out = n; }");
  write_test_of(box, "option", "build_options: -cl-fast-relaxed-mth", "", ") { *out = 1; }");
  write_test_of(box, "header", "", "", ") { *out = 1; }\n#include \"nosuch.h\"");
  write_test_of(box, "group", "global_size: 4\nlocal_size: 2", "", ") { *out = 1; }",
                "__attribute__((reqd_work_group_size(4, 1, 1)))");
  write_test_of(box, "name", "", "kernel_name: ke", ") { *out = 1; }");
  write_test_of(box, "warning", "build_options: -Werror", "", ") { if (*out = 1) return; }");
  write_test_of(box, "function", "", "kernel_name: f",
                ") {}\nvoid f(global int* out) { *out = 1; }");
  write_test_of(box, "sound", "", "arg_in: 1 long 3", ", long n) { *out = n; }");
  box.write("module.cl", std::string("\x03\x02\x23\x07\0\0\1\0", 8));
  const auto results = kernel_results(box, pocl_driver());
  expect_end(results, "size", Status::error, "gives 4 bytes as argument 1");
  expect_end(results, "kind", Status::error, "gives a buffer as argument 1");
  expect_end(results, "option", Status::error, "'-cl-fast-relaxed-mth' is no build option");
  expect_end(results, "header", Status::error, "nosuch.h");
  expect_end(results, "group", Status::error, "reqd_work_group_size(4, 1, 1)");
  expect_end(results, "name", Status::error, "no kernel ke");
  expect_end(results, "warning", Status::error, "-Werror");
  expect_end(results, "function", Status::error, "lacks the word 'kernel'");
  expect_end(results, "module", Status::error, "SPIR-V");
  expect_end(results, "sound", Status::wrong, "expected 1");
}

TEST(Blame, ADriverThatRefusesAStandardOptionOrAClaimedTypeIsStillBlamed) {
  Failure refused{.status = Status::build_error, .api_error = "CL_INVALID_BUILD_OPTIONS"};
  excuse_build(refused, {"", "-D A=1 -I \"a b\" -cl-std=CL1.2 -cl-mad-enable"}, {}, true);
  EXPECT_EQ(refused.status, Status::build_error);
  Failure failure{.status = Status::build_error,
                  .detail = "error: use of type 'double' requires cl_khr_fp64 support"};
  excuse_build(failure, {"long a; double b;"}, {}, true);
  EXPECT_EQ(failure.status, Status::build_error);
  excuse_build(failure, {"long a; double b;"}, {.extensions = {}}, true);
  EXPECT_EQ(failure.detail, "needs cl_khr_fp64");
}

TEST(Silence, EveryTimedLaunchMustWriteItsOutputWhateverThatIs) {
  const Sandbox box;
  box.write("ones.cl",
            "/*!\n[config]\nkernel_name: k\n# clbench: timed\n[test]\narg_out: 0 buffer int[1] "
            "-1\n!*/\nkernel void k(global int* out) { *out = -1; }");
  expect_end(kernel_results(box, quirk_driver("skip-kernels:2")), "ones", Status::wrong,
             "expected -1");
}

TEST(Silence, PrintedTextIsCheckedAndItsReproducerChecksItToo) {
  const Sandbox box;
  const std::string body = R"(*out = 1; printf("n # %d\n", 41);)";
  write_kernel_test(box, "right", body, "# clbench: prints n # 41");
  write_kernel_test(box, "twice", body, "# clbench: prints n # 41\n# clbench: prints n # 41");
  write_kernel_test(box, "part", body, "# clbench: prints n # 4");
  const auto results = kernel_results(box, pocl_driver());
  expect_end(results, "right", Status::pass, "");
  expect_end(results, "twice", Status::wrong, "did not print");
  expect_end(results, "part", Status::wrong, "it printed 'n # 41'");
  EXPECT_THAT(box.shell("bench repro $(bench crashes --case kernel/part --format json | jq -r "
                        "'.signatures[0].id') --out bug")
                  .out,
              ::testing::AllOf(HasSubstr("missing line: n # 4\n"), HasSubstr("Reproduced")));
}

TEST(Silence, OclgrindsFindingsCountForCommands) {
  const Sandbox box;
  box.write("app.c", R"(#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
int main(void) {
  cl_platform_id p; cl_device_id d; size_t one = 1;
  const char* text = "kernel void k(global int* v) { v[0] = v[9]; }";
  clGetPlatformIDs(1, &p, 0); clGetDeviceIDs(p, CL_DEVICE_TYPE_ALL, 1, &d, 0);
  cl_context c = clCreateContext(0, 1, &d, 0, 0, 0);
  cl_program program = clCreateProgramWithSource(c, 1, &text, 0, 0);
  clBuildProgram(program, 0, 0, "", 0, 0);
  cl_kernel k = clCreateKernel(program, "k", 0);
  cl_mem m = clCreateBuffer(c, 0, 4, 0, 0);
  cl_command_queue q = clCreateCommandQueue(c, d, 0, 0);
  clSetKernelArg(k, 0, sizeof m, &m);
  clEnqueueNDRangeKernel(q, k, 1, 0, &one, 0, 0, 0, 0);
  return clFinish(q);
})");
  ASSERT_EQ(box.shell("cc app.c -lOpenCL -o app").status, 0);
  const Result result =
      results_of(box, oclgrind_driver() + shell_entry("a", "./app 2>/dev/null"), "--suite user")
          .at(0);
  EXPECT_EQ(result.status, Status::error);
  EXPECT_THAT(result.detail, HasSubstr("Invalid read"));
}

TEST(OrdinaryFiles, PiglitsOtherFormsLinkedFoldersAndHomePathsAreRead) {
  const Sandbox box;
  box.write("home [1]/v2/late.program_test",
            "[config]\nkernel_name: k\n[program source]\nkernel void k(global float* out) { *out = "
            "1e-8f; }\n[test]\narg_out: 0 buffer float[1] 0 tolerance 16777216 ulp\n");
  box.write("home [1]/v2/idle.program_test",
            "[config]\nkernel_name: k\n[program source]\nkernel void k(global float* out) "
            "{}\n[test]\narg_out: 0 buffer float[1] 0 tolerance 16777216 ulp\n");
  box.write("bench.toml", pocl_driver() + "[[kernels]]\nfiles = ['~/**/*.program_test']\n");
  box.shell(
      "export HOME=\"$PWD/home [1]\"; ln -s v2 \"$HOME/latest\"; bench run --suite user --retries "
      "0 '--db=~/../bench.db'");
  expect_end(stored_results(box), "late", Status::pass, "");
  expect_end(stored_results(box), "idle", Status::wrong, "");
}

}  // namespace

}  // namespace clbench::testing
