#include <gmock/gmock.h>

#include "harness/investigate/fuzz/triage.hpp"
#include "harness/run/drivers/listing.hpp"
#include "tests/scripts/scripts.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;

constexpr const char* wrong_shift = "replace:>>:<<";

Finished fuzzed(const Sandbox& box, const std::string& settings, const std::string& flags) {
  box.write("bench.toml", settings);
  return box.shell("bench fuzz --format json " + flags);
}

TEST(Fuzz, OclgrindFindsEveryKernelValidAndAgreesWithTheGenerator) {
  const Finished finished =
      fuzzed(Sandbox(), pocl_driver(), "--driver oclgrind --seed 1 --kernels 400");
  EXPECT_EQ(finished.status, 0) << finished.err;
  EXPECT_EQ(finished.json()["kernels"], 400);
  EXPECT_EQ(finished.json()["unblamed"], nlohmann::json::array());
}

TEST(Fuzz, APlantedFaultIsOneOrdinaryFindingThatPiglitCanRun) {
  const Sandbox box;
  const std::string flags = "--seed 16 --kernels 14 --jobs 1 --out bugs";
  const Finished finished = fuzzed(box, quirk_driver(wrong_shift), flags);
  EXPECT_EQ(finished.status, 1) << finished.err;
  const auto findings = finished.json()["findings"];
  ASSERT_EQ(findings.size(), 1U) << findings;
  EXPECT_EQ(findings[0]["cure"], "passes without shifts");
  EXPECT_GT(findings[0]["kernels"], 1);
  const auto signatures = box.shell("bench crashes --format json").json()["signatures"];
  ASSERT_EQ(signatures.size(), 1U);
  EXPECT_EQ(signatures[0]["id"], findings[0]["signature"]);
  EXPECT_LT(std::stoi(box.shell("sqlite3 bench.db 'SELECT count(*) FROM results'").out), 4);

  const std::string piglit =
      " " PIGLIT_TESTER " " + findings[0]["file"].get<std::string>() + " | tail -n 1";
  EXPECT_THAT(box.shell("OCL_ICD_VENDORS=pocl.icd" + piglit).out, HasSubstr("pass"));
  EXPECT_THAT(box.shell("QUIRKS='replace:>>:<<' OCL_ICD_VENDORS=" CLBENCH_BUILD_DIR
                        "/tests/libquirk-driver.so" +
                        piglit)
                  .out,
              HasSubstr("fail"));
  EXPECT_EQ(
      box.shell("bench repro --format json --out bug " + signatures[0]["id"].get<std::string>())
          .json()["reproduced"],
      true);

  const Finished again =
      fuzzed(box, quirk_driver(wrong_shift) + box.shell("bench crashes --format expect").out,
             "--kernels 1 --seed " + findings[0]["seed"].dump());
  EXPECT_EQ(again.status, 0) << again.out;
  EXPECT_EQ(again.json()["findings"].at(0)["signature"], findings[0]["signature"]);
}

/// Triage of one kernel on the system's PoCL, as if a warm worker had found it wrong.
fuzz::DeviceSummary triaged(const generator::Kernel& kernel) {
  supervisor::Supervisor supervisor;
  jobs::RunContext context{supervisor, [](const std::string&) {}};
  const auto drivers = drivers::listed_drivers(
      supervisor, {{.build = {.name = "pocl", .library = "libpocl.so.2"}}}, {});
  const fuzz::FuzzedDevice device = fuzz::fuzzed_device(drivers.at(0), 0, {});
  fuzz::Tester tester(context, device, {});
  fuzz::DeviceLog log(device, 0, 1);
  fuzz::triage(tester, log, {}, {kernel}, {.status = Status::wrong});
  return log.summary();
}

TEST(Fuzz, TheGeneratorsMistakeOrAPassAloneBlamesNoDriver) {
  const generator::Kernel sound = generator::generate(1);
  generator::Kernel misjudged = sound;
  ++std::get<ExpectedNumbers>(misjudged.plan.oracle.assertions[0].outputs[0].values).pattern[0];
  generator::Kernel invalid = sound;
  std::string& source = invalid.plan.programs[0].source;
  source.insert(source.find("uint gid ="), "out[100000] = 1;");
  for (const auto& [kernel, doubt] : {std::pair{sound, fuzz::UnblamedReason::unconfirmed},
                                      {misjudged, fuzz::UnblamedReason::disputed},
                                      {invalid, fuzz::UnblamedReason::disputed}}) {
    const fuzz::DeviceSummary summary = triaged(kernel);
    EXPECT_TRUE(summary.findings.empty());
    EXPECT_EQ(summary.unblamed.at(0).reason, doubt);
  }
}

TEST(Fuzz, ACommonBugIsAvoidedOnlyWhileItIsOverItsShare) {
  const fuzz::FuzzedDevice device{.driver = {.devices = {{}}}, .settings = {"A=1"}};
  fuzz::DeviceLog log(device, 1, 1000);
  const generator::Kernel example = generator::generate(1);
  for (int hit = 0; hit < 2; ++hit) {
    log.add({{"a"}, {.construct = "loops"}, 1, example});
    log.add({{"b"}, {.setting = "A=1"}, 1, example});
  }
  std::array<int, 2> with_loops{};
  for (int drawn = 0; drawn < 100; ++drawn) {
    const fuzz::Input input = log.next().value();
    EXPECT_EQ(input.settings, drawn < 50 ? 1U : 0U);
    with_loops.at(drawn / 50) += static_cast<int>(input.kernel.constructs.contains("loops"));
  }
  EXPECT_EQ(with_loops[0], 0);
  EXPECT_GT(with_loops[1], 0);
}

TEST(Fuzz, AGpuMustBeNamedAndBadFlagsAreRefused) {
  const Sandbox box;
  EXPECT_THAT(fuzzed(box, quirk_driver("gpu"), "").err, HasSubstr("unless --device"));
  EXPECT_EQ(fuzzed(box, quirk_driver("gpu"), "--device gpu --kernels 1 --seed 1").json()["kernels"],
            1);
  for (const char* flags : {"--seed x", "--seed 18446744073709551616", "--minutes 0",
                            "--out bench.toml", "--driver none"})
    EXPECT_EQ(fuzzed(box, pocl_driver(), flags).status, 2) << flags;
  EXPECT_EQ(fuzzed(box, quirk_driver("no-compiler"), "--kernels 1").status, 2);
}

TEST(Fuzz, CtrlCKeepsWhatWasFound) {
  const Sandbox box;
  box.write("bench.toml", quirk_driver("segv:clBuildProgram"));
  const Finished finished = box.shell(
      "env --default-signal bench fuzz --format json --seed 1 --jobs 1 & "
      "until [ -d findings ]; do sleep 0.1; done; kill -INT $!; wait $!");
  EXPECT_EQ(finished.status, 1);
  EXPECT_EQ(finished.json()["findings"].at(0)["status"], "crash");
}

TEST(FullFuzz, ANightShowsFindingsAndDoesNotFailForThem) {
  const Sandbox box;
  box.write("bench.toml", quirk_driver("skip-kernels"));
  for (int night = 0; night < 2; ++night) {
    const Finished finished =
        box.shell(script("nightly") + "--case fill/api/f32/n:25 --rounds 1 --fuzz 0.01");
    EXPECT_EQ(finished.status, 0) << finished.err;
    EXPECT_THAT(box.read("report/summary.md"), HasSubstr("generated kernel"));
  }
}

TEST(FullFuzz, ShrinkingKeepsNoSettingThatCuresTheBugAfterAll) {
  const Sandbox box;
  const std::string id = fuzzed(box, quirk_driver(wrong_shift), "--seed 16 --kernels 14 --jobs 1")
                             .json()["findings"]
                             .at(0)["signature"];
  box.write("bench.toml",
            quirk_driver(std::string(wrong_shift) + ",unless:POCL_PREGION_VALUE_REMAT"));
  const Finished shrunk = box.shell("bench shrink --minutes 0.1 --format json --out bug " + id);
  ASSERT_EQ(shrunk.status, 0) << shrunk.err;
  EXPECT_EQ(shrunk.json()["reproduced"], true);
}

TEST(FullFuzz, TwoFaultsAreTwoRowsAndEachIsShrunk) {
  const Sandbox box;
  const auto findings =
      fuzzed(box, quirk_driver(std::string(wrong_shift) + ",reject:atomic_:no atomics"),
             "--seed 5 --kernels 40 --shrink --shrink-minutes 1")
          .json()["findings"];
  std::set<std::string> cures;
  for (const auto& finding : findings) {
    cures.insert(finding["cure"].get<std::string>());
    EXPECT_THAT(box.read(finding["shrunk"].get<std::string>() + "/test.cl"),
                HasSubstr(finding["status"] == "wrong" ? ">>" : "atomic_"));
  }
  EXPECT_THAT(cures, ::testing::IsSupersetOf({"passes without atomics", "passes without shifts"}));
}

}  // namespace
}  // namespace clbench::testing
