#include <fmt/format.h>
#include <fmt/ranges.h>
#include <rapidcheck.h>

#include "tests/workloads/piglit/files.hpp"

namespace clbench::testing {
namespace {

template <class T>
void values_survive(const std::string& type) {
  EXPECT_TRUE(rc::check(type, [&] {
    auto values = *rc::gen::nonEmpty<std::vector<T>>();
    const auto gap = *rc::gen::element<std::string>(" ", "\t ", " \\\n", "\\ # a: [b]\n  ");
    const auto listed =
        fmt::format("0 buffer {}[{}] {}", type, values.size(), fmt::join(values, gap));
    const Plan plan = plan_from(one_test("arg_in: " + listed + "\narg_out: " + listed));
    RC_ASSERT(initial_bytes(plan.buffers.at(0)) == bytes_of_each(values));
    RC_ASSERT(complaint(plan, values).empty());
    T& changed = values[*rc::gen::inRange<std::size_t>(0, values.size())];
    changed = changed == 1 ? 2 : 1;
    RC_ASSERT(!complaint(plan, values).empty());
  }));
}

TEST(PiglitProperties, ValuesAreReadExactlyAndAnyChangeIsCaught) {
  values_survive<std::int64_t>("long");
  values_survive<std::uint16_t>("ushort");
  values_survive<double>("double");
}

TEST(PiglitProperties, ADamagedFileGivesAPlanOrAnErrorWithItsLine) {
  const std::string good = one_test(
      "global_size: 4 0 0\nlocal_size: 2 0 0\narg_in: 0 buffer float3[4] repeat 1 \\\n 2\n"
      "arg_out: 0 buffer int[16] repeat 0x10 tolerance 1\narg_in: 1 buffer int[2] NULL\n"
      "arg_in: 2 sampler normalized_coords 0 addressing_mode NONE filter_mode LINEAR");
  EXPECT_TRUE(rc::check([&] {
    std::string text = good;
    for (int edits = *rc::gen::inRange(1, 4); edits > 0; --edits) {
      const auto at = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, text.size()));
      text.replace(at, *rc::gen::inRange<std::size_t>(0, 9),
                   *rc::gen::element<std::string>("", "\n", "\\", "#", "[", "-", "9", " ", "\xff"));
    }
    try {
      recipe_from(text);
    } catch (const InputError& error) {
      RC_ASSERT(::testing::Value(error.what(), ::testing::ContainsRegex("^t.cl:[1-9][0-9]*: .")));
    }
  }));
}

}  // namespace
}  // namespace clbench::testing
