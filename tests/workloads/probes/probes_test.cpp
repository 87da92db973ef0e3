#include "workloads/probes/api/probes.hpp"

#include <gmock/gmock.h>

#include "support/text.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/workloads/recipes.hpp"
#include "workloads/catalogue.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;

/// The rows of a run on a PoCL of two devices, which one of the probes needs.
nlohmann::json probed(const std::string& drivers, const std::string& cases) {
  const Sandbox sandbox;
  sandbox.write("bench.toml", drivers);
  return sandbox
      .shell("POCL_DEVICES='pthread pthread' bench run --format json --retries 0 --device 0 " +
             cases)
      .json()["results"];
}

void expect_all_pass(const std::string& cases, std::size_t count) {
  const auto rows = probed(pocl_driver(), cases);
  EXPECT_EQ(rows.size(), count);
  for (const auto& row : rows) EXPECT_EQ(row["status"], "pass") << row;
}

TEST(Probes, OneOfEachKindPassesOnPocl) {
  expect_all_pass(
      "--case probe/versions --case probe/include/plain --case probe/binary/reload "
      "--case probe/callback/event --case probe/callback/destructor --case probe/wide-stencil "
      "--case probe/math/modf/local",
      7);
}

TEST(FullProbes, AllPassOnPocl) { expect_all_pass("--suite portability", 126); }

TEST(Probes, NameOclgrindsLostUserData) {
  const auto row = probed(oclgrind_driver(), "--case probe/callback/context").at(0);
  EXPECT_THAT(row["detail"].get<std::string>(), HasSubstr("not given its user_data"));
}

TEST(Probes, VersionsThatDisagreeAreAFinding) {
  EXPECT_EQ(workloads::probes::version_finding(30, 12, 12), "");
  EXPECT_EQ(workloads::probes::version_finding(30, 31, 31), "");
  EXPECT_THAT(workloads::probes::version_finding(10, 12, 12),
              HasSubstr("call nothing newer than 1.0"));
  EXPECT_THAT(workloads::probes::version_finding(30, 30, 11),
              HasSubstr("call nothing newer than 1.1"));
}

TEST(Probes, EachMathProbeCallsItsFunctionAndRejectsAnUnwrittenResult) {
  int checked = 0;
  for (const Case& test : workloads::built_in_cases()) {
    if (!test.id.starts_with("probe/math/")) continue;
    ++checked;
    const Plan plan = std::get<Plan>(recipe_for(test, {}));
    EXPECT_THAT(plan.programs.at(0).source,
                HasSubstr("(" + std::string(split(test.id, "/")[2]) + "("));
    Outputs outputs;
    for (const Buffer& buffer : plan.buffers) outputs.buffers.push_back(initial_bytes(buffer));
    EXPECT_TRUE(verdict_of(plan, outputs)) << test.id;
  }
  EXPECT_EQ(checked, 67 + 14 + 14 + 2 * 6);  // plain, half_, native_, and two more address spaces
}

/// What a probe must say of a quirk. A pass with an empty `detail` must have no finding.
struct Sighting {
  std::string probe;
  std::string quirks;
  std::string status;
  std::string detail;
};

void PrintTo(const Sighting& sighting, std::ostream* out) {
  *out << sighting.probe << " with " << sighting.quirks;
}

class Probe : public ::testing::TestWithParam<Sighting> {};

TEST_P(Probe, CatchesItsQuirk) {
  const Sighting& wanted = GetParam();
  const auto row = probed(quirk_driver(wanted.quirks), "--case probe/" + wanted.probe).at(0);
  EXPECT_EQ(row["status"], wanted.status) << row;
  const std::string detail = row["detail"].is_null() ? "" : row["detail"].get<std::string>();
  EXPECT_THAT(detail, HasSubstr(wanted.detail));
  EXPECT_EQ(detail.empty(), wanted.detail.empty()) << detail;
}

// These end before the driver generates any code, so they cost little.
const Sighting quick_sightings[] = {
    {"versions", "platform-version:OpenCL 1.0 old", "pass", "call nothing newer than 1.0"},
    {"versions", "c-version:OpenCL C 1.0 old", "wrong",
     "only OpenCL C 1.0 (OpenCL 1.2, section 4.2)"},
    {"include/plain", "no-include", "build_error", "section 5.6.4.1"},
    {"include/quoted", "honour-quotes,no-include:quoted", "pass", "leave the quotes out"},
    {"include/space", "honour-quotes,no-include:space", "pass", "cannot hold a space"},
    {"include/non-ascii", "no-include:non-ascii", "pass", "cannot hold a non-ASCII letter"},
    {"math/modf/local", "reject:modf(:no modf", "build_error", "no modf"},
    {"callback/context", "warning-callback:%01%ff%fe", "wrong", "is not text"},
    {"callback/context", "callback-segv:clReleaseContext", "crash", "SIGSEGV"},
    {"callback/build-warning", "callback-segv:clBuildProgram", "crash", "SIGSEGV"},
    {"callback/event", "early-callbacks", "wrong", "were [complete, (the command may run)]"},
    {"callback/destructor", "early-callbacks", "wrong", "were [first, second, (released)]"},
    {"struct-arguments", "no-struct-arguments", "api_error", "CL_INVALID_KERNEL_ARGS"},
    {"out-of-order", "refuse-out-of-order", "api_error", "CL_INVALID_VALUE"},
    {"out-of-order", "in-order-only,refuse-out-of-order:-35", "pass", "not advertised;"},
    {"chunked-fill", "reject:ulong count:compiler has crashed or hung", "build_error", "crashed"},
    {"chunked-fill", "no-fp64", "skip", "cl_khr_fp64"},
    {"work-groups", "secret-limit:1", "api_error", "in an advertised group of"}};

const Sighting slow_sightings[] = {
    {"versions", "device-version:Version 3.0", "wrong", "does not start with 'OpenCL "},
    {"include/quoted", "honour-quotes", "pass", ""},
    {"include/space", "honour-quotes", "pass", ""},
    {"include/non-ascii", "", "pass", ""},
    {"binary/reload", "error:clCreateProgramWithBinary:-42", "api_error", "CL_INVALID_BINARY"},
    {"binary/reload", "one-device-binaries", "pass", ""},
    {"binary/several-devices", "one-device-binaries", "api_error", "CL_INVALID_VALUE"},
    {"binary/from-binary", "no-binary-of-binary", "pass", "keep the bytes"},
    {"binary/from-binary", "", "pass", ""},
    {"math/sin", "reject:modf(", "pass", ""},
    {"math/sin", "replace:(sin(:(1.000001f*sin(", "wrong", "'sin of float' wrong"},
    {"math/modf/private", "replace:(modf(:(fract(", "wrong", "section 7.4"},
    {"callback/context", "warning-callback", "pass", ""},
    {"callback/build-warning", "warning-callback", "pass", "build with -w"},
    {"callback/build-warning", "warning-callback:%01%ff%fe", "wrong", "is not text"},
    {"callback/build", "lost-callbacks", "wrong", "were []"},
    {"callback/event", "lost-callbacks", "wrong", "were [(the command may run)]"},
    {"callback/destructor", "lost-callbacks", "wrong", "were [(released)]"},
    {"struct-arguments", "replace:char step:short unused; char step", "wrong", "section 5.7.2"},
    {"out-of-order", "skip-kernels:2", "wrong", "ran as 13579"},
    {"chunked-fill", "replace:min(count:min(count - 1", "wrong", "1 of 100003"},
    {"work-groups", "groups-of-one", "pass", "work-groups of one item only"},
    {"work-groups", "kernel-limit:32", "pass", "a small kernel gets 32"},
    {"work-groups", "replace:barrier(CLK_GLOBAL_MEM_FENCE):", "wrong", "after the barrier"},
    {"wide-stencil", "skip-kernels:4", "wrong", "'out of launch 2' never written"},
    {"wide-stencil", "write-past", "wrong", "guard zone"},
    {"profiling-clock", "fake-clock", "wrong", "took 1 ns by its event"}};

std::string sighting_name(const ::testing::TestParamInfo<Sighting>& info) {
  std::string name = info.param.probe + "_" + std::to_string(info.index);
  std::ranges::replace_if(
      name, [](char letter) { return letter == '/' || letter == '-'; }, '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Quick, Probe, ::testing::ValuesIn(quick_sightings), sighting_name);
INSTANTIATE_TEST_SUITE_P(Full, Probe, ::testing::ValuesIn(slow_sightings), sighting_name);

}  // namespace
}  // namespace clbench::testing
