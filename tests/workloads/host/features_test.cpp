#include "tests/harness/stored.hpp"
#include "workloads/catalogue.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;

TEST(Features, WhatIsClaimedWorksAndNoneOfItOnADriverThatRunsNothing) {
  const Sandbox box;
  const auto results = results_of(box, pocl_driver() + quirk_driver("skip-kernels"),
                                  "--suite features --retries 0 --jobs 2");
  int passes = 0;
  for (const Result& result : results) {
    const bool is_sound = result.target->driver.name == "pocl";
    // Its commands do not go through the call that the quirk stops.
    if (!is_sound && result.case_id == "feature/command-buffers") continue;
    if (result.status == Status::skip) {
      EXPECT_THAT(result.detail, HasSubstr("does not claim"));
    } else {
      EXPECT_EQ(result.status, is_sound ? Status::pass : Status::wrong)
          << result.case_id << result.detail;
      passes += static_cast<int>(is_sound);
    }
  }
  EXPECT_GE(passes, 14);
  box.shell("bench report --out report");
  EXPECT_THAT(box.read("report/portability.html"),
              ::testing::AllOf(HasSubstr("image-3d"), HasSubstr(">works<"),
                               HasSubstr("broken: wrong"), HasSubstr("not claimed")));
}

TEST(Features, EveryCaseIsPlannedForADeviceThatClaimsAllAndNamesWhatAnOldOneLacks) {
  DeviceFacts all{.opencl_version = 22, .c_version = 20};
  all.extensions = {"cl_khr_subgroups", "cl_khr_fp16", "cl_khr_3d_image_writes",
                    "cl_khr_command_buffer"};
  const DeviceFacts old{.opencl_version = 11,
                        .c_version = 11,
                        .spirv_version = 0,
                        .svm = false,
                        .linker = false,
                        .uneven_groups = false,
                        .images = false};
  for (const Case& test : workloads::built_in_cases()) {
    if (test.family != "feature") continue;
    const Recipe recipe = test.open()(all);
    EXPECT_FALSE(std::holds_alternative<Skip>(recipe)) << test.id;
    if (const auto* plan = std::get_if<Plan>(&recipe)) {
      EXPECT_THAT(plan->programs.at(0).options, ::testing::Not(HasSubstr("CL3.0")));
    }
    EXPECT_EQ(std::holds_alternative<Skip>(test.open()(old)), test.id != "feature/half-storage")
        << test.id;
  }
}

class SpirvTest : public ::testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(box.shell("spirv-as --target-env spv1.0 -o a.spv " CLBENCH_SOURCE_DIR
                        "/workloads/features/affine.spvasm && head -c 100 a.spv >cut.spv")
                  .status,
              0);
  }

  Result result_with(const std::string& config, const std::string& kernel = "affine") {
    box.write("t.program_test",
              fmt::format("[config]\n{}\n[test]\nkernel_name: {}\nglobal_size: 2\n"
                          "arg_out: 0 buffer uint[2] 1 3\n",
                          config, kernel));
    return results_of(box, pocl_driver() + "[[kernels]]\nfiles = ['t.program_test']\n",
                      "--suite user")
        .at(0);
  }

  Sandbox box;
};

TEST_F(SpirvTest, AModuleIsReadAndEachMistakeIsTheUsers) {
  const std::string module = "program_binary_file: a.spv\n";
  // Debian's PoCL takes no SPIR-V.
  EXPECT_THAT(result_with(module + "spec_constant: 1 uint 2").detail,
              HasSubstr("needs SPIR-V 1.0"));
  for (const auto& [config, cause] :
       {std::pair<std::string, const char*>{"program_binary_file: cut.spv", "cut short"},
        {"program_binary_file: t.program_test", "not little-endian SPIR-V"},
        {"program_source_file: a.spv", "program_binary_file"},
        {module + "spec_constant: 9 uint 2", "t.program_test:3: the module has no constant 9"},
        {module + "spec_constant: 1 ulong 2", "has 4 bytes"}}) {
    const Result result = result_with(config);
    EXPECT_EQ(result.status, Status::error);
    EXPECT_THAT(result.detail, HasSubstr(cause));
  }
  EXPECT_THAT(result_with(module, "other").detail, HasSubstr("no kernel 'other'"));
}

TEST(Features, AnImageWithASizeThatItsKindLacksIsRefused) {
  const Sandbox box;
  for (const auto& [sizes, cause] :
       {std::pair{"3d image_width 1 image_height 1", "image_depth is missing"},
        {"1d image_width 1 image_height 2", "a 1d image has no image_height"}}) {
    write_kernel_test(box, "t", "",
                      fmt::format("arg_in: 1 image float repeat 0 image_type {} "
                                  "image_channel_order R image_channel_data_type FLOAT",
                                  sizes));
    EXPECT_THAT(results_of(box, pocl_driver() + all_kernel_tests, "--suite user").at(0).detail,
                HasSubstr(cause));
  }
}

}  // namespace
}  // namespace clbench::testing
