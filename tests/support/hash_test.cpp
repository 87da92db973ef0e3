#include "support/hash.hpp"

#include <gmock/gmock.h>

#include <set>

namespace clbench {
namespace {

TEST(UniqueKey, HasThirtyTwoDigitsAndNeitherHalfRepeats) {
  std::set<std::string> halves;
  for (int i = 0; i < 1000; ++i) {
    const std::string key = unique_key();
    ASSERT_THAT(key, ::testing::MatchesRegex("[0-9a-f]{32}"));
    halves.insert({key.substr(0, 16), key.substr(16)});
  }
  EXPECT_EQ(halves.size(), 2000U);
}

}  // namespace
}  // namespace clbench
