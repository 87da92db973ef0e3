#include "tests/harness/stored.hpp"

namespace clbench::testing {
namespace {

TEST(Overhead, EachCaseIsTimedByTheHostsClock) {
  const auto results = results_of(Sandbox(), pocl_driver(),
                                  "--rounds 2 --case 'api/*[!6]' --case 'api/copy/*' --case "
                                  "'compile/*/tiny' --case compile/warm/barriers");
  EXPECT_GT(results.size(), 20U);
  for (const Result& result : results) {
    ASSERT_EQ(result.status, Status::pass) << result.case_id << result.detail;
    EXPECT_EQ(result.timing->clock, Clock::host);
    EXPECT_GT(median_ns(result), 0.0);
    if (result.case_id.starts_with("compile/") || result.case_id == "api/first-call") {
      EXPECT_THAT(result.timing->rounds,
                  ::testing::ElementsAre(::testing::SizeIs(1), ::testing::SizeIs(1)));
    }
  }
}

TEST(Overhead, ACallThatDoesNothingOrStopsDoingItIsWrong) {
  for (const auto& [quirk, test] : {std::pair{"skip-kernels", "api/launch/latency"},
                                    {"skip-kernels:5", "api/launch/rate/*"},
                                    {"skip-kernels", "api/set-argument/*"},
                                    {"skip-kernels", "compile/cold/tiny"},
                                    {"skip-kernels", "compile/warm/tiny"},
                                    {"skip-kernels", "compile/binary/tiny"},
                                    {"ignore:clEnqueueReadBuffer", "api/read/pinned/bytes:64"},
                                    {"ignore:clEnqueueWriteBuffer", "api/write/pageable/bytes:64"},
                                    {"ignore:clEnqueueFillBuffer", "api/fill/bytes:64"},
                                    {"ignore:clEnqueueReadBuffer", "api/first-call"},
                                    {"early-callbacks", "api/callback/*"}}) {
    EXPECT_EQ(quirky_result(quirk, "", fmt::format("'{}'", test)).status, Status::wrong)
        << quirk << ' ' << test;
  }
}

}  // namespace
}  // namespace clbench::testing
