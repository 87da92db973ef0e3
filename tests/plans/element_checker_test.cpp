#include "plans/element_checker.hpp"

#include <gmock/gmock.h>

#include <bit>

namespace clbench {
namespace {

const float poison_float = std::bit_cast<float>(~std::uint32_t{0});

TEST(ElementChecker, ReportsTheCountAndTheFirstBadValue) {
  const Outputs outputs{{bytes_of_each(std::vector<float>{1.25, 3, NAN, poison_float})}};
  ElementChecker checker(outputs, BufferId{}, Scalar::f32, "out", "k");
  EXPECT_TRUE(checker.expect_near(0, 1, 0.25));
  EXPECT_FALSE(checker.mismatch());
  for (std::size_t i = 1; i < 4; ++i) EXPECT_FALSE(checker.expect_near(i, 2, 0.5));
  const Mismatch mismatch = checker.mismatch().value();
  EXPECT_EQ(mismatch.kind, WrongKind::value);
  EXPECT_EQ(mismatch.detail,
            "3 of 4 values in 'out' wrong; the first is at index 1: got 3, expected 2 within 0.5");
}

TEST(ElementChecker, TellsUnwrittenFromWrongAndFromAnExpectedNan) {
  const Outputs outputs{{bytes_of_each(std::vector<float>{NAN, poison_float})}};
  ElementChecker checker(outputs, BufferId{}, Scalar::f32, "out", "k");
  const Bytes nan = bytes_of(NAN);
  EXPECT_TRUE(checker.expect_element(0, nan.data()));
  EXPECT_FALSE(checker.expect_element(1, nan.data()));
  EXPECT_EQ(checker.mismatch().value().kind, WrongKind::unwritten);
}

TEST(ElementChecker, AnInfinityMatchesOnlyItself) {
  const Outputs outputs{{bytes_of(INFINITY)}};
  ElementChecker checker(outputs, BufferId{}, Scalar::f32, "out", "k");
  EXPECT_TRUE(checker.expect_element(0, bytes_of(INFINITY).data()));
  EXPECT_FALSE(checker.expect_element(0, bytes_of(-INFINITY).data(), INFINITY));
  EXPECT_FALSE(checker.expect_element(0, bytes_of(1.0F).data(), INFINITY));
}

TEST(ElementChecker, SeesTheLastBitOfALong) {
  constexpr std::uint64_t big = std::uint64_t{1} << 63;
  const Outputs outputs{{bytes_of(big + 1)}};
  ElementChecker checker(outputs, BufferId{}, Scalar::u64, "out", "k");
  EXPECT_FALSE(checker.expect_element(0, bytes_of(big).data()));
  EXPECT_THAT(checker.mismatch().value().detail, ::testing::HasSubstr("9223372036854775809"));
}

TEST(ElementChecker, CountsEveryBadValueButKeepsFew) {
  const Outputs outputs{{Bytes(1000, 1)}};
  ElementChecker checker(outputs, BufferId{}, Scalar::u8, "out", "k");
  checker.expect_repeated({1, 2});
  const Mismatch mismatch = checker.mismatch().value();
  EXPECT_EQ(mismatch.count, 500U);
  EXPECT_EQ(mismatch.first.size(), 16U);
  EXPECT_EQ(mismatch.first[1].index, 3U);
}

}  // namespace
}  // namespace clbench
