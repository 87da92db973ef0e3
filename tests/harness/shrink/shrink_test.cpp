#include <bit>
#include <cmath>
#include "harness/investigate/shrink/listed_test.hpp"
#include "tests/harness/shrink/failing.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* piglit_tester = CLBENCH_LIBRARY_DIR "/piglit/bin/cl-program-tester";

TEST(FullShrink, StopsOnTimeWithACheckedResultAndGoesOnFromThere) {
  const Sandbox box;
  const std::string id = failing_signature(box, quirk_driver("replace:max:min"), body_with_max, 9);
  const auto first = box.shell("bench shrink --format json --out bug --minutes 0.001 " + id).json();
  EXPECT_EQ(first["finished"], false);
  EXPECT_EQ(first["reproduced"], true);
  EXPECT_EQ(first["lines_before"], 8);
  EXPECT_THAT(box.shell(fmt::format("OCL_ICD_VENDORS=pocl.icd {} bug/test.cl", piglit_tester)).out,
              HasSubstr(R"("result": "pass")"));
  EXPECT_THAT(box.shell("bench shrink --out bug --minutes 0.001 " + id).err,
              HasSubstr("Going on from"));
}

TEST(Shrink, RefusesAnInvalidKernelAWrongExpectationAndMissingTools) {
  const Sandbox box;
  const auto refusal = [&](const std::string& id, const std::string& before = "") {
    const Finished finished = box.shell(before + " bench shrink --out bug " + id);
    EXPECT_EQ(finished.status, 2);
    return finished.err;
  };
  const std::string driver = quirk_driver("replace:max:min");
  EXPECT_THAT(refusal(failing_signature(
                  box, driver, "results[get_global_id(0)] = max(given, 1) + 0x7fffffff;", 5)),
              ::testing::ContainsRegex("invalid.*line 10.*overflow"));
  const std::string id = failing_signature(box, driver, "results[get_global_id(0)] = given;", 5);
  EXPECT_THAT(refusal(id), HasSubstr("quirk agrees with Oclgrind"));
  EXPECT_THAT(refusal(id, "mkdir bin; ln -s $(which bench ld) bin; PATH=$PWD/bin"),
              HasSubstr("apt install oclgrind"));
}

TEST(Shrink, GoesOnWithoutCViseClangFormatAndACCompiler) {
  const Sandbox box;
  const std::string id =
      failing_signature(box, quirk_driver("replace:max:min"),
                        "int unused = given; results[get_global_id(0)] = max(given, 1);", 6);
  const Finished shrunk = box.shell(
      "mkdir bin; ln -s $(which bench oclgrind ld) bin; "
      "PATH=$PWD/bin bench shrink --format json --out bug --minutes 0.05 " +
      id);
  ASSERT_EQ(shrunk.status, 0) << shrunk.err;
  EXPECT_EQ(shrunk.json()["lines_before"], 4);
  EXPECT_EQ(shrunk.json()["reproduced"], nullptr) << "repro.c cannot be tried with no compiler";
  EXPECT_THAT(box.read("bug/test.cl"), ::testing::ContainsRegex("[{]\n  [^ ].*max[(]"));
  EXPECT_THAT(shrunk.err, Not(HasSubstr("C-Vise")));
}

TEST(Shrink, ComparesOutputsDespiteSubGroupsInDeadCode) {
  const Sandbox box;
  const std::string id = failing_signature(
      box, quirk_driver("replace:max:min"),
      std::string("#ifdef SHUFFLE\n  given = get_sub_group_size();\n#endif\n") + body_with_max, 9);
  EXPECT_EQ(
      box.shell("bench shrink --format json --out bug --minutes 0.001 " + id).json()["reproduced"],
      true);
}

TEST(Shrink, AddsACastAndRefusesWhatOnlyALenientCompilerTakes) {
  const Sandbox box;
  const std::string body =
      "global float* reals = results; results[get_global_id(0)] = max(given, 1);";
  const std::string id = failing_signature(box, quirk_driver("replace:max:min"), body, 6);
  const Finished shrunk = box.shell("bench shrink --out bug --minutes 0.001 " + id);
  ASSERT_EQ(shrunk.status, 0) << shrunk.err;
  EXPECT_THAT(box.read("bug/test.cl"), HasSubstr("(__global void *)"));
  const std::string refused = failing_signature(box, quirk_driver("reject:max"), body, 6);
  EXPECT_THAT(box.shell("bench shrink --out other " + refused).err,
              ::testing::ContainsRegex("invalid from the start.*line 10.*pointer"));
}

TEST(Shrink, TakesOnlyALargeErrorForAPlainOne) {
  const auto is_plain = [](double got, double expected) {
    return shrink::is_plainly_wrong({.type = Scalar::f64,
                                     .got = std::bit_cast<std::uint64_t>(got),
                                     .expected = std::bit_cast<std::uint64_t>(expected)});
  };
  EXPECT_FALSE(is_plain(-6.9e-310, 0));
  EXPECT_FALSE(is_plain(1.001, 1));
  EXPECT_TRUE(is_plain(-6.9e-310, 1));
  EXPECT_TRUE(is_plain(NAN, 0));
}

TEST(Shrink, LeavesAHangOnAGpuAloneUnlessTheUserInsists) {
  const Sandbox box;
  const std::string id = failing_signature(box, quirk_driver("gpu,hang:clBuildProgram,only:max"),
                                           body_with_max, 9, "--retries 0 --timeout 1");
  EXPECT_THAT(box.shell("bench shrink --out bug " + id).err, HasSubstr("--hang-device"));
}

TEST(Shrink, KeepsABuildErrorsSignatureAndDropsAllElse) {
  const Sandbox box;
  const std::string id = failing_signature(box, quirk_driver("reject:max"), body_with_max, 9);
  const auto shrunk = box.shell("bench shrink --format json --out bug " + id).json();
  EXPECT_LE(shrunk["lines_after"], 3);
  EXPECT_EQ(shrunk["reproduced"], true);
  EXPECT_THAT(box.read("bug/report.md"), HasSubstr("No workaround was found"));
}

TEST(Shrink, AMiscompilationEndsAsAValidTestThatOnlyItsDriverFails) {
  const Sandbox box;
  const std::string drivers = pocl_driver() + quirk_driver("replace:max:min");
  const auto shrunk = box.shell("bench shrink --format json --out bug " +
                                failing_signature(box, drivers, body_with_max, 9))
                          .json();
  EXPECT_LE(shrunk["lines_after"], 3);
  EXPECT_THAT(
      box.read("bug/test.cl"),
      ::testing::AllOf(HasSubstr("kernel void k("), HasSubstr("max("), Not(HasSubstr("given"))));
  box.write("bench.toml", drivers + oclgrind_driver() + "[[kernels]]\nfiles = ['bug/test.cl']\n");
  std::vector<std::string> statuses;
  for (const auto& row : box.run({"--suite", "user", "--retries", "0"}))
    statuses.push_back(row["status"]);
  EXPECT_THAT(statuses, ::testing::ElementsAre("pass", "wrong", "pass"));
}

TEST(FullShrink, AFlakyCrashIsTriedOftenEnough) {
  const Sandbox box;
  const std::string quirks =
      "segv:clBuildProgram,only:max,every:2:" + (box.path() / "count").string();
  const Finished shrunk =
      box.shell("bench shrink --format json --out bug " +
                failing_signature(box, quirk_driver(quirks), body_with_max, 9, "--retries 3"));
  EXPECT_THAT(shrunk.err, HasSubstr("does not fail every time"));
  EXPECT_LE(shrunk.json()["lines_after"], 3);
}

}  // namespace
}  // namespace clbench::testing
