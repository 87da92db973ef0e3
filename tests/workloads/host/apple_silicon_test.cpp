#include "opencl/event_clock.hpp"
#include "tests/harness/stored.hpp"

namespace clbench::testing {
namespace {

void expect_no_blame_on_apple_silicon(const std::string& selection, int least_passes) {
  const auto results =
      results_of(Sandbox(), quirk_driver("apple-silicon"), "--rounds 1 --retries 0 " + selection);
  for (const Result& result : results) {
    EXPECT_THAT(result.status, ::testing::AnyOf(Status::pass, Status::skip))
        << result.case_id << result.detail;
    EXPECT_TRUE(!result.timing || result.timing->clock == Clock::host) << result.case_id;
    EXPECT_FALSE(result.build_ns);
  }
  EXPECT_GE(std::ranges::count(results, Status::pass, &Result::status), least_passes);
}

TEST(AppleSilicon, NothingIsBlamedAndNoTickIsTakenForANanosecond) {
  expect_no_blame_on_apple_silicon(
      "--case 'fill/api/*' --case 'reduce/dot/*/n:100000' --case 'probe/[ovw]*' --case "
      "'feature/[sh]*' "
      "--case compile/cold/tiny",
      6);
  EXPECT_THAT(quirky_result("ticks", "", "probe/profiling-clock").detail,
              ::testing::HasSubstr("longer than nanoseconds"));
}

TEST(FullAppleSilicon, EveryNightlyCasePassesOrSkips) {
  expect_no_blame_on_apple_silicon("--suite nightly", 230);
}

TEST(AppleSilicon, ACompilerThatDiesElsewhereIsNamed) {
  const Sandbox box;
  results_of(box, quirk_driver("apple-silicon,compiler-dies:fill"),
             fmt::format("--retries 0 --case {}", kernel_case));
  EXPECT_THAT(box.shell("bench crashes").out,
              ::testing::HasSubstr("The compiler service dies on fill"));
}

TEST(EventClock, IsDoubtedOnlyWhenTheHostHasSeenMoreTimePass) {
  for (const auto& [counted, is_true] : {std::pair{1'000'000, true}, {24'000, false}, {0, false}}) {
    opencl::EventClock clock;
    clock.note(5'000'000, 0, 1e4);
    clock.note(5'000'000, 1e4, 9e5);  // a long wait for one command shows nothing
    EXPECT_TRUE(clock.counts_nanoseconds());
    clock.note(5'000'000 + counted, 1e6, 1.1e6);
    EXPECT_EQ(clock.counts_nanoseconds(), is_true);
  }
}

}  // namespace
}  // namespace clbench::testing
