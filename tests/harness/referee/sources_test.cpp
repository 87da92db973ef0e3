#include <gmock/gmock.h>

#include "harness/judge/reference/macros.hpp"
#include "harness/judge/reference/source_edits.hpp"
#include "harness/judge/reference/source_lines.hpp"
#include "harness/judge/reference/strict_compiler.hpp"

namespace clbench::referee {
namespace {

TEST(SourceLines, AreNumberedThroughAllUnitsWhateverTheirDirectivesSay) {
  const Program program{.units = {{"a\r\n#line 70 \"x.h\"\nb"}, {"\x1b[0mc\n"}}};
  EXPECT_THAT(numbered_source(program),
              ::testing::StartsWith("    1  a\n    2  #line 70 \"x.h\"\n    3  b\n    4  "));
  EXPECT_EQ(numbered_source(program).find('\x1b'), std::string::npos);
  EXPECT_EQ(quoted_line(program, 3), "line 3 (`b`)");
  const Program simulated = with_prelude(program, "P\n");
  EXPECT_EQ(simulated.units[0].source, "P\n#line 1\na\r\n\nb\n");
  EXPECT_THAT(simulated.units[1].source, ::testing::StartsWith("P\n#line 4\n"));
}

TEST(SourceEdits, StrengthenFencesAndNothingElse) {
  EXPECT_EQ(
      with_full_fences({"{ barrier(CLK_LOCAL_MEM_FENCE); mem_fence(CLK_LOCAL_MEM_FENCE); }"})
          .value_or(Program{})
          .source,
      "{ barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); mem_fence(CLK_LOCAL_MEM_FENCE); }");
  EXPECT_FALSE(with_full_fences({"{ /* barrier(0); */ }"}));
}

TEST(SourceEdits, MakeLiteralsSingleOnlyOnRequest) {
  const std::string source = "1.0 2e3 0x1p2 3.0f 4 0xe";
  EXPECT_EQ(with_literals_as_built({source, "-cl-single-precision-constant"}).source,
            "1.0f 2e3f 0x1p2f 3.0f 4 0xe");
  EXPECT_EQ(with_literals_as_built({source}).source, source);
}

TEST(Macros, AreMimickedOnlyAsFarAsTheirValuesCanBe) {
  EXPECT_EQ(
      macro_directives({{"cl_khr_fp64", "1"}, {"__OPENCL_VERSION__", "120"}, {"M_PI", "0x1.9p+1"}},
                       {{"__OPENCL_VERSION__", "300"},
                        {"M_PI", "3.14"},
                        {"mad", "_cl_mad"},
                        {"VENDOR", "own_name"}}),
      "#undef cl_khr_fp64\n#undef VENDOR\n#define VENDOR 1\n#undef __OPENCL_VERSION__\n#define "
      "__OPENCL_VERSION__ 300\n");
}

TEST(Macros, AreSoughtInConditionsAndUnderReservedNames) {
  EXPECT_TRUE(tests_macros({"#if VENDOR\n#endif"}));
  EXPECT_TRUE(tests_macros({"int v = V;", "-DV=__OPENCL_VERSION__"}));
  EXPECT_FALSE(
      tests_macros({"#define N 4\n__kernel void k(__global int* p) { *p = N + __LINE__; }"}));
}

TEST(StrictCompiler, AViolationExcusesOnlyTheRefusalThatIsAboutIt) {
  const Program program{"void f(global float2* a) {\n  global float4* b = a + 1, *c;\n}"};
  const std::vector<Violation> violations = violations_in(
      "input.cl:2:18: error: incompatible pointer types initializing '__global float4 *' with "
      "'__global float2 *'\n  code\n");
  ASSERT_EQ(violations.size(), 1);
  EXPECT_TRUE(
      violation_behind({.build_log = "1:2:18: error: no such conversion"}, program, violations));
  EXPECT_FALSE(violation_behind(
      {.build_log =
           "1:2:18: warning: incompatible pointer types initializing 'x'\nerror: out of registers"},
      program, violations));
  EXPECT_THAT(with_pointer_casts(program.source, violations),
              ::testing::HasSubstr("b = (__global void*)(a + 1), *c;"));
  EXPECT_EQ(
      with_pointer_casts(
          "p = q;",
          {{1, 3, "assigning to '__local int *' from 'const __local int *' discards qualifiers"}}),
      "p = (__local void*)(q);");
}

}  // namespace
}  // namespace clbench::referee
