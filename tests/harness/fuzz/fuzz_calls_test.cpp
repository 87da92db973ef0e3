#include <gmock/gmock.h>

#include "harness/investigate/fuzz/call_triage.hpp"
#include "harness/investigate/repro/c_program.hpp"
#include "harness/investigate/repro/trace_script.hpp"
#include "harness/run/drivers/listing.hpp"
#include "plans/trace/parse.hpp"
#include "tests/scripts/scripts.hpp"
#include "workloads/known_bugs.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;

TEST(FuzzCalls, APlantedFaultIsOneOrdinaryFindingWithACProgram) {
  const Sandbox box;
  box.write("bench.toml", quirk_driver("short-fill") + pocl_driver());
  const std::string fuzz = "bench fuzz --calls --format json --jobs 1 --seed 24 --sequences 1";
  const Finished clean = box.shell(fuzz + " --driver pocl");
  EXPECT_EQ(clean.status, 0) << clean.out;
  EXPECT_EQ(clean.json()["sequences"], 1);
  EXPECT_EQ(clean.json()["unblamed"], nlohmann::json::array());

  const Finished planted = box.shell(fuzz + " --driver quirk");
  EXPECT_EQ(planted.status, 1) << planted.err;
  const auto findings = planted.json()["findings"];
  ASSERT_EQ(findings.size(), 1U) << findings;
  EXPECT_THAT(findings[0]["title"].get<std::string>(),
              ::testing::EndsWith("with: clEnqueueFillBuffer with a long pattern"));
  const std::string signature = findings[0]["signature"];
  EXPECT_EQ(box.shell("bench crashes --format json").json()["signatures"].at(0)["id"], signature);
  EXPECT_EQ(box.shell("bench retest --driver quirk " + signature).status, 1);
  EXPECT_EQ(box.shell("bench retest --driver pocl " + signature).status, 0);

  ASSERT_EQ(box.shell("cc -o repro " + findings[0]["file"].get<std::string>() + " -lOpenCL").status,
            0);
  EXPECT_EQ(box.shell("OCL_ICD_VENDORS=pocl.icd ./repro").status, 0);
  EXPECT_EQ(box.shell("QUIRKS=short-fill OCL_ICD_VENDORS=" CLBENCH_BUILD_DIR
                      "/tests/libquirk-driver.so ./repro")
                .status,
            1);
  EXPECT_LE(std::stoi(box.shell("cat findings/*.calls | wc -l").out), 6);
}

TEST(FuzzCalls, AFailureThatDoesNotComeBackBlamesNoDriver) {
  supervisor::Supervisor supervisor;
  jobs::RunContext context{supervisor, [](const std::string&) {}};
  const auto drivers = drivers::listed_drivers(
      supervisor, {{.build = {.name = "pocl", .library = "libpocl.so.2"}}}, {});
  const fuzz::FuzzedDevice device = fuzz::fuzzed_device(drivers.at(0), 0, {});
  fuzz::CallTester tester(context, device, {});
  const trace::DeviceInfo info = tester.alone().device_info();
  sequences::Script script = sequences::generate(1, info).script;
  script.erase(script.begin() + 1, script.end() - 1);
  fuzz::CallLog log(1, 1);
  EXPECT_FALSE(fuzz::triage(tester, log, {}, info, {1, script, {}, {.status = Status::crash}}));
  EXPECT_TRUE(log.summary(info).findings.empty());
  EXPECT_EQ(log.summary(info).unblamed.at(0).reason, fuzz::UnblamedReason::unconfirmed);
}

TEST(FuzzCalls, AGpuIsFuzzedOnlyWhenItIsNamed) {
  const Sandbox box;
  box.write("bench.toml", quirk_driver("gpu"));
  const Finished refused = box.shell("bench fuzz --calls --sequences 1");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("--device"));
  EXPECT_THAT(box.shell("bench fuzz --calls --device gpu --seed 1 --print").out,
              HasSubstr("clReleaseContext(context1)"));
  EXPECT_THAT(box.shell("bench fuzz --calls --kernels 1").err, HasSubstr("--sequences goes with"));
}

TEST(RuntimeSuite, FailsOnPoclExactlyWhereItsFilesSaySo) {
  const Sandbox box;
  box.write("bench.toml", pocl_driver());
  // PoCL carries out invalid copies, for which AddressSanitizer's memcpy would end the worker.
  const auto results = box.shell(
                              "ASAN_OPTIONS=$ASAN_OPTIONS:replace_intrin=0 bench run --suite "
                              "runtime --retries 0 --format json")
                           .json()["results"];
  ASSERT_EQ(results.size(), workloads::known_runtime_bugs().size());
  for (const workloads::KnownBug& bug : workloads::known_runtime_bugs()) {
    const auto row = std::find_if(results.begin(), results.end(),
                                  [&](const auto& one) { return one["case"] == bug.case_id; });
    const std::string status = (*row)["status"];
    EXPECT_NE(status, "error") << *row;
    EXPECT_EQ(status == "pass", std::ranges::count(bug.passes_on, "PoCL 3.1") == 1) << *row;
    EXPECT_EQ(status != "pass" && status != "skip",
              std::ranges::count(bug.fails_on, "PoCL 3.1") == 1)
        << *row;
  }
}

TEST(RuntimeSuite, GivesCProgramsThatCheckABlockedCallAndFitAnyNumberOfCores) {
  const Sandbox box;
  const auto built = [&](const std::string& case_id) {
    const auto bugs = workloads::known_runtime_bugs();
    const auto bug = std::ranges::find(bugs, case_id, &workloads::KnownBug::case_id);
    repro::CScript calls = repro::script_of(trace::parse_listing(bug->test, case_id));
    box.write("repro.c", repro::c_program("0", calls, {}, 30));
    return box.shell("cc -Wall -Werror -o repro repro.c -lOpenCL -pthread").err;
  };
  ASSERT_EQ(built("runtime/blocking-write-returns-early"), "");
  EXPECT_EQ(box.shell("OCL_ICD_VENDORS=pocl.icd ./repro").status, 0);
  EXPECT_EQ(box.shell("QUIRKS=ignore:clEnqueueWriteBuffer OCL_ICD_VENDORS=" CLBENCH_BUILD_DIR
                      "/tests/libquirk-driver.so ./repro")
                .status,
            1);
  ASSERT_EQ(built("runtime/context-of-sub-devices"), "");
  EXPECT_THAT(box.shell("POCL_MAX_PTHREAD_COUNT=4 OCL_ICD_VENDORS=pocl.icd ./repro").out,
              HasSubstr("the query gives what the object was made with"));
}

TEST(RuntimeSuite, HasAPageThatIsUpToDate) {
  const Finished difference =
      Sandbox().shell(script("known-bugs") + "| diff - " CLBENCH_SOURCE_DIR "/docs/known-bugs.md");
  EXPECT_EQ(difference.status, 0) << "Run: scripts/known-bugs >docs/known-bugs.md\n"
                                  << difference.out;
}

}  // namespace
}  // namespace clbench::testing
