#include "harness/run/matrix/selection.hpp"

#include <set>

#include "harness/config/user_cases.hpp"
#include "results/names.hpp"
#include "tests/harness/stored.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;

TEST(Selection, TheDefaultIsSmokeWhichCoversTheFiveFamilies) {
  std::set<std::string> families;
  for (const Case& test : matrix::selected_cases(config::all_cases({}), {}))
    families.emplace(family_of(test.id));
  EXPECT_THAT(families,
              ::testing::UnorderedElementsAre("fill", "reduce", "matmul", "propagate", "afm"));
}

TEST(Selection, CaseAloneChoosesAmongAllAndIntersectsWithASuite) {
  const Sandbox box;
  EXPECT_EQ(box.shell("bench list --case 'fill*api*f32*:25'").out, "fill/api/f32/n:25\n");
  EXPECT_EQ(box.shell("bench list --suite smoke --case 'fill/api/*' --format json")
                .json()["cases"][0]["case"],
            other_quick_case);
}

TEST(Selection, WhatMatchesNothingExitsTwoWithASuggestion) {
  const Sandbox box;
  box.write("bench.toml", pocl_driver());
  for (const auto& [flags, hint] : Properties{{"--suite nighty", "did you mean 'nightly'"},
                                              {"--case 'matmull/*'", "did you mean 'matmul/*'"},
                                              {"--driver pcl", "did you mean 'pocl'"},
                                              {"--device gpu", "pocl has cpu 0"},
                                              {"--round 3", "did you mean '--rounds'"},
                                              {"--rounds -1", "--rounds must be from 0"},
                                              {"--timeout nan", "--timeout must be"},
                                              {"--shard 3/2", "--shard must be I/N"}}) {
    const Finished finished = box.shell("bench run " + flags);
    EXPECT_EQ(finished.status, 2) << flags;
    EXPECT_THAT(finished.err, HasSubstr(hint));
  }
  EXPECT_FALSE(exists(box.path() / "bench.db"));
}

TEST(Selection, KnownBugsReachAGpuOnlyByRequest) {
  const Sandbox box;
  box.write("bench.toml", quirk_driver("gpu"));
  EXPECT_THAT(box.shell("bench run --suite known-bugs").err, HasSubstr("unless --device"));
  EXPECT_THAT(box.shell("bench list --suite known-bugs --device gpu").out,
              HasSubstr("kernel/long-loop"));
}

TEST(Selection, ItsTextIgnoresTheOrderOfFlags) {
  EXPECT_EQ(matrix::canonical_text({.cases = {"b*", "a"}}),
            matrix::canonical_text({.cases = {"a", "b*", "a"}}));
  EXPECT_EQ(matrix::canonical_text({}), matrix::canonical_text({.suite = "smoke"}));
  EXPECT_NE(matrix::canonical_text({.cases = {"a"}}),
            matrix::canonical_text({.suite = "smoke", .cases = {"a"}}));
}

}  // namespace
}  // namespace clbench::testing
