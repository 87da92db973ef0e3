#include "support/file.hpp"
#include "tests/workloads/piglit/files.hpp"

namespace clbench::testing {
namespace {

std::string refusal(const std::string& text, const std::string& file = "t.cl") {
  try {
    workloads::piglit::parse_program_test(text, file);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(PiglitMalformed, ABadTestIsRefusedWithItsLineAndCause) {
  const std::string image = " image_type 2d image_width 1 image_height 1 image_channel_order R ";
  const std::pair<std::string, std::string> cases[] = {
      {"arg_in: 0 buffer int[3] 1 2", "6: the type holds 3 values, and 2 are given"},
      {"arg_in: 0 buffer int[3] 1 \\\n2 x", "7: 'x' is not a value of type int"},
      {"arg_in: 0 buffer int[2] 1\n2", "7: expected 'key: value'"},
      {"arg_in: 0 float 1,5", "6: '1,5' is not a number"},
      {"arg_in: 0 ulong 18446744073709551616", "6: .* does not fit"},
      {"arg_in: 0 int 010", "6: '010' could be octal"},
      {"arg_in: 0 int5 1", "6: 'int5' is not a scalar or vector type"},
      {"arg_in: 0 buffer int 1", "6: expected a type and a length"},
      {"arg_in: 0 buffer int[0] NULL", "6: expected a whole number from 1"},
      {"arg_in: 0 buffer int[99999999999999] repeat 0", "6: expected a whole number from 1"},
      {"arg_in: 1024 int 1", "6: expected a whole number from 0 to 1023"},
      {"arg_in: 1 int 1", "5: the test gives no argument 0"},
      {"arg_in: 0 int 1\narg_in: 0 int 1", "7: arg_in 0 is already given on line 6"},
      {"arg_in: 0 buffer int[1] 1\narg_out: 0 buffer int[2] 1 2", "7: .* of one size"},
      {"arg_out: 0 int 1", "6: arg_out must be a buffer"},
      {"arg_out: 0 buffer int[1] random", "6: arg_out needs the values"},
      {"arg_out: 0 buffer int[1] 1 tolerance 1 ulp", "6: only half, float and double"},
      {"arg_out: 0 buffer float[1] 1 tolerance nan", "6: a tolerance must be finite"},
      {"arg_out: 0 buffer float[1] 1 tolerance", "6: tolerance needs a value"},
      {"arg_in: 0 image int 1" + image, "6: image_channel_data_type is missing"},
      {"arg_in: 0 image char 1" + image + "image_channel_data_type FLOAT", "6: .* has 4 bytes"},
      {"arg_in: 0 sampler filter_mode LINEAR", "6: normalized_coords is missing"},
      {"global_sise: 1", "6: .*did you mean 'global_size'"},
      {"dimensions: 2", "5: .* each of the 2 dimensions"},
      {"global_size: 5\nlocal_size: 2", "5: global_size 5 is not a multiple of local_size 2"},
      {"kernel_name:", "5: the test has no kernel_name"},
      {"kernel_name: mistyped", "5: the program has no kernel 'mistyped'"},
      {"[tset]", "6: expected .test., not the section 'tset'"},
      {"# clbench: timd", "6: expected '# clbench: timed'"}};
  for (const auto& [test, message] : cases) {
    EXPECT_THAT(refusal(one_test(test)), ::testing::ContainsRegex("^t.cl:(" + message + ")"));
  }
}

TEST(PiglitMalformed, ABadFileIsRefusedWithItsLineAndCause) {
  using ::testing::StartsWith;
  EXPECT_THAT(refusal("\n/*!\n[config]\n*/"), StartsWith("t.cl:2: the header that opens here"));
  EXPECT_THAT(refusal("/*\n[test]\narg_out: 0\n!*/"), StartsWith("t.cl:3: a test must be in"));
  EXPECT_THAT(refusal(""), StartsWith("t.cl:1: the program is empty"));
  EXPECT_THAT(refusal(one_test("", "device_regex: (")), StartsWith("t.cl:4: '(' is not a POSIX"));
  EXPECT_THAT(refusal(one_test("", "expect_build_fail: 1")), StartsWith("t.cl:5: a program that"));
  EXPECT_THAT(refusal("[config]", "t.program_test"), StartsWith("t.program_test:1: a test needs"));
  EXPECT_EQ(refusal("[config]\n[program source]\nkernel void k() {}", "T.PROGRAM_TEST"),
            "accepted");
  EXPECT_THAT(refusal("[config]\nprogram_source_file: gone.cl", "t.program_test"),
              StartsWith("t.program_test:2: gone.cl: cannot read"));
  EXPECT_THAT(refusal("[config]\n[program binary]\n", "t.program_test"),
              StartsWith("t.program_test:2: program binaries"));
}

TEST(PiglitMalformed, IncludesThatNestTooDeepAreRefused) {
  const TemporaryFolder folder;
  for (int depth = 0; depth <= 64; ++depth) {
    write_file(folder.path() / (std::to_string(depth) + ".h"),
               "#include \"" + std::to_string(depth + 1) + ".h\"\n");
  }
  EXPECT_EQ(refusal("#include \"1.h\"\n", folder.path() / "t.cl"), "accepted");
  EXPECT_THAT(refusal("#include \"0.h\"\n", folder.path() / "t.cl"),
              ::testing::HasSubstr("nest over 64 deep"));
}

}  // namespace
}  // namespace clbench::testing
