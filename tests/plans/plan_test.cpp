#include "plans/plan.hpp"

#include <gmock/gmock.h>

#include <set>

#include <map>
#include "plans/assertions.hpp"
#include "support/error.hpp"

namespace clbench {
namespace {

using ::testing::ElementsAre;

Plan plan_with_every_feature() {
  Plan plan{.programs = {{"kernel void k() {} // \"é\"\n", "-DA=1", true}},
            .timed = false,
            .work = {1, 2, 3}};
  const BufferId out = plan.add({"out", 64, Poison{}, true, true});
  const BufferId in = plan.add({"in", 16, Literal{{0, 1, 255}}});
  plan.add({"noise", 64, Random{Scalar::f16, ~std::uint64_t{0}, -0.1, 1e-3}, false, false,
            ImageShape{1, 2, 4, 8}});
  plan.steps = {Launch{0,
                       "k",
                       {out, Value{{1, 2}}, LocalMemory{8}, Sampler{true, 3, 4}, NullBuffer{}},
                       {8, 4},
                       {2, 2},
                       {1, 0}},
                FillBuffer{out, {7}}, LibraryCall{"gemm", {in, out}, {{"n", 4}}}};
  return plan;
}

Launch& launch_of(Plan& plan) { return std::get<Launch>(plan.steps[0]); }

TEST(Plan, SurvivesSerialisation) {
  const Plan plan = plan_with_every_feature();
  const Plan copy = unpacked(packed(plan));
  EXPECT_EQ(fingerprint_of(copy), fingerprint_of(plan));
  EXPECT_EQ(packed(copy).json, packed(plan).json);
  EXPECT_EQ(copy.buffers[0].name, "out");
  EXPECT_TRUE(copy.buffers[0].output);
  EXPECT_FALSE(copy.timed);
  EXPECT_EQ(copy.work.flops, 2);
}

TEST(Plan, KeepsSourceThatIsNotUtf8) {
  const Plan plan{.programs = {{"// Andr\xe9\n", "-I/home/andr\xe9"}}};
  const Program copy = unpacked(packed(plan)).programs.at(0);
  EXPECT_EQ(copy.source, plan.programs[0].source);
  EXPECT_EQ(copy.options, plan.programs[0].options);
}

TEST(Plan, RefusesTextThatIsNoPlan) {
  for (const char* text : {"", "[]", "{\"timed\": true}"}) {
    EXPECT_THROW(unpacked({text}), InputError) << text;
  }
}

TEST(Plan, FingerprintFollowsEveryChangeOfTheWork) {
  const std::vector<void (*)(Plan&)> changes{
      [](Plan&) {},
      [](Plan& p) { p.programs[0].source += " "; },
      [](Plan& p) { p.programs[0].options = "-DA=2"; },
      [](Plan& p) { p.buffers[0].bytes = 128; },
      [](Plan& p) { p.buffers[0].reset = false; },
      [](Plan& p) {
        p.buffers[1].contents = Literal{{0, 1, 254}};
      },
      [](Plan& p) { std::get<Random>(p.buffers[2].contents).seed = 1; },
      [](Plan& p) { p.buffers[2].image->width = 2; },
      [](Plan& p) { launch_of(p).kernel = "l"; },
      [](Plan& p) {
        launch_of(p).global = {4, 8};
      },
      [](Plan& p) { launch_of(p).local = {}; },
      [](Plan& p) {
        launch_of(p).arguments[1] = Value{{1, 3}};
      },
      [](Plan& p) { launch_of(p).arguments[2] = LocalMemory{16}; },
      [](Plan& p) { std::get<LibraryCall>(p.steps[2]).sizes["n"] = 5; },
      [](Plan& p) { std::swap(p.steps[1], p.steps[2]); }};
  std::set<std::string> fingerprints;
  for (const auto change : changes) {
    Plan plan = plan_with_every_feature();
    change(plan);
    fingerprints.insert(fingerprint_of(plan));
  }
  EXPECT_EQ(fingerprints.size(), changes.size());
}

TEST(Plan, FingerprintIgnoresNames) {
  Plan renamed = plan_with_every_feature();
  renamed.buffers[0].name = "result";
  EXPECT_EQ(fingerprint_of(renamed), fingerprint_of(plan_with_every_feature()));
}

TEST(Plan, BuffersStartPoisonedOrRepeatTheirLiteral) {
  EXPECT_THAT(initial_bytes({.bytes = 2}), ElementsAre(poison_byte, poison_byte));
  EXPECT_THAT(initial_bytes({.bytes = 7, .contents = Literal{{1, 2, 3}}}),
              ElementsAre(1, 2, 3, 1, 2, 3, 1));
}

TEST(Plan, RandomIntegersCoverTheirRange) {
  // Evenly: truncation would give 0 twice its share, and rounding would give the ends half.
  const Bytes bytes = initial_bytes({.bytes = 4000, .contents = Random{Scalar::i8, 5, -2, 2}});
  std::map<int, int> counts;
  for (const std::int8_t value : view_as<std::int8_t>(bytes)) ++counts[value];
  const auto quarter = ::testing::AllOf(::testing::Gt(880), ::testing::Lt(1120));
  using ::testing::Pair;
  EXPECT_THAT(counts, ElementsAre(Pair(-2, quarter), Pair(-1, quarter), Pair(0, quarter),
                                  Pair(1, quarter)));
}

TEST(Plan, LargeBytesAreStoredOnceByTheirContent) {
  const Literal data{Bytes(100'000, 7)};
  const PackedPlan plan = packed({.buffers = {{"a", 100'000, data}, {"b", 100'000, data}}});
  EXPECT_EQ(plan.blobs.size(), 1U);
  EXPECT_LT(plan.json.size(), 2000U);
  EXPECT_EQ(initial_bytes(unpacked(plan).buffers.at(1)), data.bytes);
  EXPECT_THROW(unpacked({plan.json}), InputError);
}

TEST(Oracle, ComparesWideIntegersAsIntegersAfterATrip) {
  const std::uint64_t wanted =
      (std::uint64_t{1} << 63) + 2;  // no double tells it from its neighbours
  const auto accepts = [&](std::uint64_t got, double tolerance) {
    Plan plan{.buffers = {{"out", 8, Poison{}, true}}};
    plan.oracle.assertions = {
        {"k", {{BufferId{}, Scalar::u64, "out", ExpectedNumbers{bytes_of(wanted), {tolerance}}}}}};
    return !first_broken(unpacked(packed(plan)).oracle.assertions, {{bytes_of(got)}});
  };
  EXPECT_TRUE(accepts(wanted, 0));
  EXPECT_FALSE(accepts(wanted + 1, 0));
  EXPECT_TRUE(accepts(wanted - 1, 1));
  EXPECT_FALSE(accepts(wanted - 2, 1));
}

TEST(Plan, RandomFractionsAreSplitMix64) {
  // That generator's first output for a seed of zero.
  EXPECT_EQ(random_fraction(0, 0), static_cast<double>(0xe220a8397b1dcdafU >> 11) * 0x1p-53);
}

TEST(Plans, Random64BitIntegersHaveRandomLowBits) {
  const Bytes bytes = initial_bytes({.bytes = 800, .contents = Random{Scalar::u64, 1, 0, 0x1p64}});
  std::uint64_t ever_set = 0;
  for (const std::uint64_t value : view_as<std::uint64_t>(bytes)) ever_set |= value;
  EXPECT_EQ(ever_set, UINT64_MAX);
}

}  // namespace
}  // namespace clbench
