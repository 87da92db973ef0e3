#include "harness/run/matrix/fold.hpp"
#include <gmock/gmock.h>
#include <cstdint>
#include <vector>
#include "harness/run/matrix/stopping.hpp"

namespace clbench::testing {
namespace {

using jobs::Outcome;

Outcome timed_pass(double event_ns, std::uint64_t peak_memory = 0) {
  return {.job = std::make_shared<jobs::Job>(jobs::Job{.fingerprint = "f", .timed = true}),
          .samples = {{event_ns, event_ns + 100}},
          .peak_memory = peak_memory};
}

Outcome ending_in(Status status) {
  Outcome outcome = timed_pass(1000);
  outcome.failure = Failure{.status = status, .activity = {Phase::launch}, .detail = "why"};
  return outcome;
}

TEST(Fold, PassesGiveARoundEachByBothClocks) {
  const Result result =
      matrix::fold({{}, {timed_pass(1000, 5), timed_pass(3000, 9), timed_pass(2000, 7)}},
                   {Pairing::turns, "g"})
          .at(0);
  EXPECT_EQ(result.status, Status::pass);
  EXPECT_EQ(result.attempts, 3);
  EXPECT_EQ(median_ns(*result.timing, Clock::event), 2000);
  EXPECT_EQ(median_ns(*result.timing, Clock::host), 2100);
  EXPECT_EQ(result.timing->group, "g");
  EXPECT_EQ(result.peak_memory, 9);
}

TEST(Fold, TheFirstFailureIsTheResultAndLeavesNoTime) {
  const Result result = matrix::fold({{},
                                      {timed_pass(1000), ending_in(Status::wrong),
                                       ending_in(Status::crash), timed_pass(1000)}})
                            .at(0);
  EXPECT_EQ(result.status, Status::wrong);
  EXPECT_EQ(result.attempts, 4);
  EXPECT_EQ(result.failures.size(), 2U);
  EXPECT_FALSE(result.timing);
  EXPECT_FALSE(result.plan.json.empty());
}

TEST(Fold, ASkipIsNoFailureAndNoAttemptIsNoPass) {
  const Result skipped = matrix::fold({{}, {ending_in(Status::skip)}}).at(0);
  EXPECT_EQ(skipped.status, Status::skip);
  EXPECT_TRUE(skipped.failures.empty());
  EXPECT_EQ(matrix::fold({}).at(0).status, Status::not_run);
}

TEST(Stopping, RetriesAreOwedOnlyWhereTheyCanTellARate) {
  const auto left = [](const std::vector<Outcome>& outcomes) {
    return matrix::retries_left(outcomes, 3);
  };
  EXPECT_EQ(left({timed_pass(1)}), 0);
  EXPECT_EQ(left({timed_pass(1), ending_in(Status::crash)}), 3);
  EXPECT_EQ(left({ending_in(Status::crash), timed_pass(1)}), 2);
  EXPECT_EQ(left({ending_in(Status::timeout)}), 1);
  EXPECT_EQ(left({ending_in(Status::error)}), 0);
}

TEST(Stopping, RoundsEndAtTheirCountOrTheBudget) {
  const auto wants = [](int rounds, double spent, const matrix::RunOptions& options = {}) {
    return matrix::wants_round({rounds, Seconds(spent), {Timing{}}}, options, 0);
  };
  EXPECT_TRUE(wants(9, 1));
  EXPECT_FALSE(wants(10, 1));
  EXPECT_FALSE(wants(5, 9));  // another would pass the budget
  EXPECT_TRUE(wants(2, 25));  // three are worth going over it
  EXPECT_FALSE(wants(2, 31));
  EXPECT_TRUE(wants(49, 1e6, {.rounds = 50}));
  EXPECT_FALSE(wants(50, 0, {.rounds = 50}));
  EXPECT_FALSE(matrix::wants_round({1}, {}, 0));
}

}  // namespace

}  // namespace clbench::testing
