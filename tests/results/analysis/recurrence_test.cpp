#include "results/analysis/recurrence.hpp"

#include <gtest/gtest.h>

#include <string_view>
#include <vector>

namespace clbench::analysis {
namespace {

/// A letter for each earlier night: `.` passed, `x` failed alike, `o` failed in another way.
Recurrence after(std::string_view letters, bool passed_an_attempt = false) {
  std::vector<EarlierNight> nights;
  for (const char letter : letters) {
    nights.push_back(letter == '.'   ? EarlierNight::passed
                     : letter == 'x' ? EarlierNight::failed_alike
                                     : EarlierNight::failed_otherwise);
  }
  return recurrence_of(nights, 10, passed_an_attempt);
}

TEST(FailureRecurrence, IsTheFirstUnlessItWasReportedLately) {
  for (const char* nights : {"", "...", "oo", "x.x.x.........."})
    EXPECT_EQ(after(nights, true), Recurrence::first) << nights;
}

TEST(FailureRecurrence, ContinuesUntilTheCasePasses) {
  for (const char* nights : {"x", "..xxxxx", ".xo", "x..x"})
    EXPECT_EQ(after(nights), Recurrence::continuing) << nights;
}

TEST(FailureRecurrence, IsNewsAgainAfterAMend) {
  for (const char* nights : {"x.", "..xx...", "xxxx..xxx..xxx."})
    EXPECT_EQ(after(nights), Recurrence::again) << nights;
}

TEST(FailureRecurrence, IsFlakyOnlyIfItKeepsFlipping) {
  for (const char* nights : {"x.x.", "x.x.x", "xx.x.xx", "x...............x..."})
    EXPECT_EQ(after(nights), Recurrence::flaky) << nights;
  EXPECT_EQ(after("x.", true), Recurrence::flaky);
}

TEST(FailureRecurrence, AFlakeThatStaysIsNewsOnce) {
  EXPECT_EQ(after("x.x.xx"), Recurrence::persistent);
  EXPECT_EQ(after("x.x.xxx"), Recurrence::continuing);
}

}  // namespace
}  // namespace clbench::analysis
