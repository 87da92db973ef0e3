#include <cmath>

#include "support/file.hpp"
#include "tests/workloads/piglit/files.hpp"
#include "tests/workloads/recipes.hpp"
#include "workloads/catalogue.hpp"
#include "workloads/piglit/kernel_case.hpp"

namespace clbench::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

template <class T>
std::vector<T> first_buffer(const std::string& argument) {
  const Bytes bytes = initial_bytes(plan_from(one_test("arg_in: 0 " + argument)).buffers.at(0));
  return {view_as<T>(bytes).begin(), view_as<T>(bytes).end()};
}

Plan plan_of_file(const std::filesystem::path& file) {
  return std::get<Plan>(recipe_for(workloads::piglit::kernel_case(file, {}), {}));
}

TEST(PiglitParser, ReadsLiterals) {
  EXPECT_THAT(first_buffer<int>("buffer int[4] -1 +2 0XA 0xFFFFFFFE"), ElementsAre(-1, 2, 10, -2));
  EXPECT_THAT(first_buffer<std::uint64_t>("buffer ulong[2] 18446744073709551615 -2"),
              ElementsAre(~0ULL, ~1ULL));
  EXPECT_THAT(first_buffer<std::uint8_t>("buffer uchar[1] 0xdead"), ElementsAre(0xad));
  EXPECT_THAT(first_buffer<float>("buffer float[4] 1e-1 0x1.8p1 -inf 2"),
              ElementsAre(0.1F, 3.0F, -INFINITY, 2.0F));
  EXPECT_THAT(first_buffer<std::uint16_t>("buffer half2[1] 1 -2"), ElementsAre(0x3c00, 0xc000));
}

TEST(PiglitParser, RepeatsAcrossThePaddingOfThreeLanes) {
  EXPECT_THAT(first_buffer<short>("buffer short3[3] repeat 1 2"),
              ElementsAre(1, 2, 1, 0, 2, 1, 2, 0, 1, 2, 1, 0));
}

TEST(PiglitParser, RandomValuesVaryButRepeatOnEveryRun) {
  const auto values = first_buffer<std::int64_t>("buffer long[64] random");
  EXPECT_LT(*std::ranges::min_element(values), -(1LL << 61));
  EXPECT_GT(*std::ranges::max_element(values), 1LL << 61);
  EXPECT_EQ(values, first_buffer<std::int64_t>("buffer long[64] RANDOM"));
}

TEST(PiglitParser, JoinsContinuedLinesAroundComments) {
  EXPECT_THAT(first_buffer<int>("buffer int[3] 1 \\  # one\n# none\n\t2\\\n3 # three"),
              ElementsAre(1, 2, 3));
}

TEST(PiglitParser, ReadsEveryKindOfArgument) {
  const Plan plan = plan_from(
      one_test("arg_in: 3 sampler normalized_coords 1 addressing_mode REPEAT filter_mode LINEAR\n"
               "arg_in: 2 image uchar4 repeat 7 image_type 2d image_width 2 image_height 3 \\\n"
               "  image_channel_order RGBA image_channel_data_type UNSIGNED_INT8\n"
               "arg_in: 1 buffer float4[8] NULL\n"
               "arg_in: 0 char3 1 2 3"));
  const auto& arguments = std::get<Launch>(plan.steps.at(0)).arguments;
  EXPECT_THAT(std::get<Value>(arguments.at(0)).bytes, ElementsAre(1, 2, 3, 0));
  EXPECT_EQ(std::get<LocalMemory>(arguments.at(1)).bytes, 128);
  const Buffer& image = plan.buffer(std::get<BufferId>(arguments.at(2)));
  EXPECT_EQ(initial_bytes(image), Bytes(24, 7));
  EXPECT_EQ(image.image.value().height, 3);
  EXPECT_EQ(image.image.value().channel_order, 0x10B5);
  EXPECT_EQ(std::get<Sampler>(arguments.at(3)).addressing, 0x1133);
}

TEST(PiglitParser, ATestOverridesTheConfigForItselfAlone) {
  const Plan plan =
      plan_from(one_test("dimensions: 1\nglobal_offset: 5 0 0\n[test]\nkernel_name: j",
                         "dimensions: 2\nglobal_size: 4 6 0\nlocal_size: 2 3 0"));
  const auto& first = std::get<Launch>(plan.steps.at(0));
  const auto& second = std::get<Launch>(plan.steps.at(1));
  EXPECT_EQ(first.kernel + second.kernel, "kj");
  EXPECT_THAT(first.global, ElementsAre(4));
  EXPECT_THAT(first.offset, ElementsAre(5));
  EXPECT_THAT(second.local, ElementsAre(2, 3));
  EXPECT_TRUE(second.offset.empty());
}

TEST(PiglitParser, AFileWithNoHeaderIsOnlyBuilt) {
  const std::string source = "/*! \\brief Doxygen's */\nkernel void k() {}";
  EXPECT_EQ(plan_from(source).programs.at(0).source, source);
  EXPECT_TRUE(plan_from(source).steps.empty());
}

TEST(PiglitParser, TimingIsOptedInto) {
  EXPECT_FALSE(plan_from(one_test("")).timed);
  EXPECT_TRUE(plan_from(one_test("", "# clbench: timed")).timed);
}

TEST(PiglitParser, NamesTheLanguageOnlyWhereTheDefaultWouldNotDo) {
  const auto options = [](const std::string& config) {
    return plan_from(one_test("", config), {.c_version = 30}).programs.at(0).options;
  };
  EXPECT_EQ(options("clc_version_min: 12"), "");
  EXPECT_EQ(options("clc_version_min: 20\nbuild_options: -D A"), "-D A -cl-std=CL2.0");
  EXPECT_EQ(options("clc_version_max: 11"), "-cl-std=CL1.1");
  EXPECT_EQ(options("clc_version_min: 20\nbuild_options: -cl-std=CL3.0"), "-cl-std=CL3.0");
}

TEST(PiglitParser, APlanHoldsItsSourceFileAndHeaders) {
  const TemporaryFolder folder;
  write_file(folder.path() / "t.program_test",
             "[config]\nprogram_source_file: \"a b.inc\"\nbuild_options: -I lib");
  write_file(folder.path() / "a b.inc",
             "#include \"near.h\"\n/*\n#include \"unused.h\"\n*/\n#include <absent.h>\n");
  write_file(folder.path() / "near.h", "#pragma once\n # include <far.h>\nint near;");
  write_file(folder.path() / "lib/far.h", "#include \"../near.h\"\nint far;");
  write_file(folder.path() / "unused.h", "int unused;");
  const std::string source = plan_of_file(folder.path() / "t.program_test").programs.at(0).source;
  EXPECT_THAT(source,
              ::testing::AllOf(HasSubstr("int near;"), HasSubstr("int far;"),
                               HasSubstr("#include <absent.h>"), Not(HasSubstr("int unused;"))));
}

TEST(PiglitParser, AFileSavedOnWindowsIsTheSameTest) {
  const TemporaryFolder folder;
  const std::string clean =
      "[config]\n[test]\nkernel_name: k\narg_in: 0 int2 1 \\\n 2\n[program source]\nkernel";
  std::string saved = "\xEF\xBB\xBF";
  for (const char letter : clean) saved += letter == '\n' ? "\r\n" : std::string(1, letter);
  write_file(folder.path() / "clean.program_test", clean);
  write_file(folder.path() / "saved.program_test", saved);
  EXPECT_EQ(fingerprint_of(plan_of_file(folder.path() / "saved.program_test")),
            fingerprint_of(plan_of_file(folder.path() / "clean.program_test")));
}

TEST(PiglitParser, ReadsEveryInstalledTest) {
  int files = 0;
  for (const char* part : {"tests/cl/program", "generated_tests/cl"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(piglit_folder / part)) {
      const auto& file = entry.path();
      if (file.extension() != ".cl" && file.extension() != ".program_test") continue;
      ++files;
      EXPECT_NO_THROW(recipe_for(workloads::piglit::kernel_case(file, {}), {}));
    }
  }
  EXPECT_GE(files, 500);
}

TEST(KnownBugs, AreValidProgramsForCpusOnly) {
  int found = 0;
  for (const Case& test : workloads::built_in_cases()) {
    if (test.family != "kernel") continue;
    ++found;
    EXPECT_TRUE(test.dangerous);
    EXPECT_THAT(test.suites, ElementsAre("known-bugs"));
    EXPECT_EQ(std::get<Plan>(recipe_for(test, {})).steps.size(), 1) << test.id;
  }
  EXPECT_GE(found, 11);
}

}  // namespace
}  // namespace clbench::testing
