// Which launches a recording keeps, and the reasons that it gives for the others.

#include "harness/capture/recording/hidden_inputs.hpp"
#include "harness/capture/recording/sampling.hpp"
#include "plans/includes.hpp"
#include "tests/harness/record/recorded.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;

int left_out_for(const nlohmann::json& summary, const std::string& words) {
  int launches = 0;
  for (const auto& [reason, count] : summary["left_out_reasons"].items()) {
    if (reason.find(words) != std::string::npos) launches += count.get<int>();
  }
  return launches;
}

int number_of_last_case(const nlohmann::json& summary) {
  return std::stoi(summary["cases"].back()["name"].get<std::string>());
}

TEST(Selection, WhatARecordingWouldLackLeavesALaunchOutWithItsReason) {
  const Sandbox box;
  box.write("headers/step.h", "#define STEP 11\n");
  box.write("bench.toml", pocl_driver() + "env = { OPENCL_LAYERS = '" CLBENCH_BUILD_DIR
                                          "/tests/libusers-layer.so' }\n");
  const auto summary =
      recorded(box, "unusual-app callback macro variable usm command-buffer host-pointer child");
  EXPECT_EQ(summary["status"], "pass");
  EXPECT_EQ(summary["recorded"], 2);
  EXPECT_EQ(left_out_for(summary, "program-scope"), 1);
  EXPECT_EQ(left_out_for(summary, "USM"), 2) << "the child needs both layers";
  EXPECT_EQ(left_out_for(summary, "command buffer"), 3);
  EXPECT_EQ(left_out_for(summary, "system SVM"), 1);
  box.shell("rm -r headers");
  const auto rows = replayed(box, "--case '*/2-k'");
  EXPECT_EQ(rows.at(0)["status"], "pass") << rows.dump(1);
}

TEST(Selection, TheCallsKeepAHeaderThatAMacroNames) {
  const Sandbox box;
  box.write("headers/step.h", "#define STEP 11\n");
  box.write("bench.toml", pocl_driver());
  recorded(box, "unusual-app macro");
  box.shell("rm -r headers");
  const auto rows = replayed(box, "--case '*/calls'");
  EXPECT_EQ(rows.at(0)["status"], "pass") << rows.dump(1);
}

TEST(Selection, WhatTheHeapLeftInNewSvmIsNoPointerOfThePrograms) {
  EXPECT_EQ(recorded(Sandbox(), "unusual-app stale-addresses")["recorded"], 1);
}

TEST(Selection, AFailureOfAnyFunctionIsKept) {
  EXPECT_THAT(
      recorded(Sandbox(), "unusual-app rare-failures")["failed_calls"].dump(),
      ::testing::AllOf(HasSubstr("clRetainSampler"), HasSubstr("clCreateFromGLRenderbuffer")));
}

TEST(Selection, AKernelThatWaitsForTheHostIsNotDeadlocked) {
  const auto summary =
      recorded(Sandbox(), "unusual-app plain-flag atomic-flag", "--driver pocl --timeout 25");
  EXPECT_EQ(summary["status"], "pass");
  EXPECT_EQ(summary["launches"], 4);
}

TEST(Selection, SamplesReachTheEndOfTheProgramWithinTheSizeLimit) {
  const Sandbox box;
  const auto summary =
      recorded(box, "unusual-app noise 20000 100 1", "--driver pocl --max-size 0.2");
  EXPECT_GT(number_of_last_case(summary), 50);
  EXPECT_EQ(summary["cases"].back()["has_outputs"], true);
  EXPECT_EQ(left_out_for(summary, "") + summary["recorded"].get<int>(), 100);
  EXPECT_EQ(left_out_for(summary, "had not started"), 0);
  EXPECT_LT(file_size(box.path() / "a.clrec"), 230'000U);
}

TEST(Selection, ABufferThatCannotBeKeptIsCopiedNeitherForItsLaunchNorForItsTransfer) {
  const Sandbox box;
  box.write("bench.toml", pocl_driver());
  const auto peak_kb = [&](const std::string& bytes) {
    const std::string line =
        box.shell("bench record --driver pocl --out " + bytes +
                  ".clrec --max-size 20 -- unusual-app noise " + bytes + " 3 0 peak")
            .out;
    return std::stol(line.substr(line.find(':') + 1));
  };
  // The program holds the 100 MB twice, and a copy would add as much again.
  EXPECT_LT(peak_kb("100000000"), peak_kb("256") + 280'000);
}

TEST(Selection, ALargeTransferThatCompressesIntoTheRoomIsKept) {
  const Sandbox box;
  const auto summary =
      recorded(box, "unusual-app pattern", "--driver pocl --calls-only --max-size 8");
  EXPECT_EQ(summary["calls_left_out"], 0);
  EXPECT_GT(file_size(box.path() / "a.clrec"), 5'000'000U);
}

TEST(Selection, TooLittleRoomForFilesKillsNeitherBenchNorTheProgram) {
  const Sandbox box;
  box.write("bench.toml", pocl_driver());
  const std::string record =
      "bench record --driver pocl --out a.clrec --format json -- unusual-app noise 9000000 1 0";
  const Finished refused = box.shell("prlimit --fsize=1000000 " + record);
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("TMPDIR"));
  const Finished small = box.shell(
      "mkdir small; unshare -rm sh -c 'mount -t tmpfs -o size=16m none small && "
      "TMPDIR=$PWD/small exec \"$@\" || exit 99' sh " +
      record);
  if (small.out.empty() && small.status != 2 && small.status < 128)
    GTEST_SKIP() << "this host cannot mount a tmpfs: " << small.err;
  EXPECT_EQ(small.json()["status"], "pass");
  EXPECT_EQ(left_out_for(small.json(), "TMPDIR"), 1);
}

TEST(Sampling, SpreadsAFewSamplesOverAnyLength) {
  for (const std::uint64_t launches : {100, 6'000, 1'000'000}) {
    std::vector<std::uint64_t> kept;
    for (std::uint64_t at = 5; at <= launches; at = recording::next_sample_after(at)) {
      kept.push_back(at);
      if (kept.size() > 4)
        kept.erase(kept.begin() + static_cast<std::ptrdiff_t>(recording::most_redundant(kept)));
    }
    EXPECT_GE(kept.back(), launches * 8 / 9);
    for (std::size_t i = 0; i < kept.size(); ++i)
      EXPECT_LE(kept[i] - (i == 0 ? 0 : kept[i - 1]), launches / 2) << launches;
  }
}

TEST(HiddenInputs, VariablesAreToldFromConstantsTypesAndFunctions) {
  const auto has_variables = [](const char* source) {
    return recording::hidden_inputs_of({source, "-cl-std=CL2.0"}).has_variables;
  };
  for (const char* source :
       {"global int n;", "int n = f(1);", "struct { int a; } s;", "struct t s[2] = {{1}};",
        "const int* global p;", "void f() { static int n; }", "int __attribute__((aligned(8))) n;"})
    EXPECT_TRUE(has_variables(source)) << source;
  for (const char* source :
       {"constant int t[2] = {1, 2};", "const sampler_t s = 0;", "typedef struct { int a; } t;",
        "struct t { int a; };", "enum e { A, B };", "int f(int);", "#define N int n;\n",
        "static inline int f(global int* p) { int n; return n; };", "struct t;"})
    EXPECT_FALSE(has_variables(source)) << source;
}

TEST(HiddenInputs, AKernelThatNeverReadsAVariableIsIndependent) {
  const Program program{R"(
      global int n = 1, m;
      #define GET() m
      int helper(void);
      kernel void sets(int v) { n = v; }
      kernel void unrelated(global int* a) { *a = 1; }
      kernel void reads(global int* a) { *a = n; }
      kernel void adds(void) { n += 1; }
      kernel void calls(global int* a) { *a = helper(); }
      int helper(void) { return GET(); })",
                        "-cl-std=CL2.0"};
  EXPECT_THAT(recording::hidden_inputs_of(program).independent_functions,
              ::testing::ElementsAre("sets", "unrelated"));
}

TEST(HiddenInputs, OnlyAPointerInMemoryCanBeLoaded) {
  const auto loads = [](const char* source) {
    return recording::hidden_inputs_of({source}).loads_pointers;
  };
  EXPECT_TRUE(loads("typedef struct n { global struct n* next; } n;"));
  EXPECT_TRUE(loads("kernel void k(global int* global* rows) {}"));
  EXPECT_FALSE(loads("struct s { int a[2 * 3]; }; kernel void k(global struct s* p) {}"));
}

TEST(WholeSource, TakesInAHeaderThatAMacroNamesOrSaysThatItCannot) {
  const Sandbox box;
  box.write("inc/a-1.h", "FIRST\n");
  box.write("inc/b.h", "SECOND\n");
  const auto whole = [&](const char* source, const std::string& options = "") {
    return whole_source(source, box.path() / "source", options + " -I inc");
  };
  for (const WholeSource& found :
       {whole("#define H <a-1.h>\n#include H\n"), whole("#include H\n", R"(-DH=\"a-1.h\")"),
        whole("#include S(DIR/a-1.h)\n", "-D DIR=inc -D X(x)=#x -D S(x)=X(x)"),
        whole("#define X(x) \\\n #x\n#define S(x) X(x)\n#define J(a, b) a ## b\n#include S(J(in, "
              "c)/a-1.h)\n"),
        whole("#ifndef H\n#define H \"b.h\"\n#endif\n#include H\n", R"(-DH=\"a-1.h\")"),
        whole("#define H \"b.h\"\n#undef H\n#define H \"a-1.h\"\n#include H\n")}) {
    EXPECT_THAT(found.text, HasSubstr("FIRST"));
    EXPECT_FALSE(found.lacks_header) << found.text;
  }
  EXPECT_FALSE(whole("#ifdef H\n#include H\n#endif\n").lacks_header);
  EXPECT_TRUE(whole("#if V\n#define H \"a-1.h\"\n#else\n#define H \"b.h\"\n#endif\n#include H\n")
                  .lacks_header);
  EXPECT_TRUE(
      whole("#define A(x) x x x x x x x x\n#include A(A(A(A(A(A(A(A(A(1)))))))))\n").lacks_header);
}

}  // namespace
}  // namespace clbench::testing
