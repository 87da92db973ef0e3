#include "harness/investigate/generator/generator.hpp"

#include <gmock/gmock.h>

#include "support/hash.hpp"

namespace clbench::testing {
namespace {

/// People write seeds down. A change that moves this gives every one of them another kernel.
TEST(Generator, ASeedGivesTheSameKernelAndOutputsEverywhere) {
  std::string all;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const Plan plan = generator::generate(seed).plan;
    all += plan.programs[0].source + plan.programs[0].options;
    for (const ExpectedOutput& output : plan.oracle.assertions[0].outputs)
      all += chars_of(std::get<ExpectedNumbers>(output.values).pattern);
  }
  EXPECT_EQ(hash_text(all), "ad96d80a8cc464a0");
}

TEST(Generator, LeavingAConstructOutTakesItAwayAndAddsNothing) {
  generator::Constructs seen;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    const generator::Kernel whole = generator::generate(seed);
    for (const std::string& construct : whole.constructs) {
      if (!seen.insert(construct).second) continue;
      const generator::Kernel plainer = generator::generate(seed, {construct});
      EXPECT_FALSE(plainer.constructs.contains(construct));
      EXPECT_TRUE(std::ranges::includes(whole.constructs, plainer.constructs)) << construct;
    }
    const std::string bare = generator::generate(seed, whole.constructs).plan.programs[0].source;
    EXPECT_THAT(bare,
                ::testing::Not(::testing::ContainsRegex("barrier|atomic|>>|goto|for |switch")));
  }
  EXPECT_THAT(
      seen, ::testing::IsSupersetOf({"barriers", "goto", "switch", "structs", "swizzles", "atomics",
                                     "early returns", "helper functions", "mad_sat", "floats"}));
}

TEST(Generator, ALesserDeviceIsGivenOnlyWhatItPromises) {
  const DeviceFacts small{.profile = "EMBEDDED_PROFILE", .max_work_group_size = 4, .int64 = false};
  int given = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const Recipe recipe = generator::recipe_on(generator::generate(seed), small);
    const auto* plan = std::get_if<Plan>(&recipe);
    if (plan == nullptr) continue;
    ++given;
    EXPECT_THAT(plan->programs[0].source + plan->programs[0].options,
                ::testing::Not(::testing::ContainsRegex("long|float|[0-9]u?l[^a-z0-9]")));
    EXPECT_LE(std::get<Launch>(plan->steps[0]).local[0], 4U);
  }
  EXPECT_GT(given, 0);
}

}  // namespace
}  // namespace clbench::testing
