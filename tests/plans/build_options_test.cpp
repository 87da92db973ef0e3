#include "plans/build_options.hpp"
#include "plans/includes.hpp"

#include <gmock/gmock.h>

namespace clbench {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;

TEST(BuildOptions, AQuotedOperandStaysWhole) {
  EXPECT_THAT(
      split_options(" -DX=\"a b\"\t-D Y=1\n-I \"my headers\" -cl-std=CL2.0 -w"),
      ElementsAre(FieldsAre("-DX=\"a b\"", "-D", "X=a b"), FieldsAre("-D Y=1", "-D", "Y=1"),
                  FieldsAre("-I \"my headers\"", "-I", "my headers"),
                  FieldsAre("-cl-std=CL2.0", "-cl-std", "CL2.0"), FieldsAre("-w", "-w", "")));
}

TEST(BuildOptions, AnEscapedQuoteOpensNothing) {
  EXPECT_THAT(
      split_options(R"(-DH=\"a.h\" -w)"),
      ElementsAre(FieldsAre(R"(-DH=\"a.h\")", "-D", "H=\"a.h\""), FieldsAre("-w", "-w", "")));
}

TEST(BuildOptions, TextInAnOperandIsNoOption) {
  const std::string options = "-DNOTE=\"no -Werror or -cl-std=CL2.0 -Ihere\" -Ithere";
  EXPECT_FALSE(has_option(options, "-Werror"));
  EXPECT_TRUE(has_option(options, "-I"));
  EXPECT_EQ(requested_c_version(options), 0);
  EXPECT_EQ(without_include_folders(options), "-DNOTE=\"no -Werror or -cl-std=CL2.0 -Ihere\"");
}

TEST(BuildOptions, TheLastVersionCounts) {
  EXPECT_EQ(requested_c_version("-cl-std=CL1.2 -cl-std=CL3.0"), 30);
}

TEST(BuildOptions, AnAddedOptionGoesToEachUnitAndNotToTheLink) {
  Program program{.units = {{"a", "-w"}, {"b"}}};
  add_options(program, "-g");
  EXPECT_EQ(program.options, "");
  EXPECT_EQ(program.units[0].options, "-w -g");
  EXPECT_TRUE(has_option(program.units[1].options, "-g"));
}

}  // namespace
}  // namespace clbench
