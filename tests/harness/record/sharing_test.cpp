// What a replay builds only once, and the checks that hold in spite of that.

#include <algorithm>

#include "tests/harness/record/recorded.hpp"

namespace clbench::testing {
namespace {

/// Returns the quirk driver, behind a layer that logs each program that is made from source.
std::string logging_driver(const Sandbox& box, const std::string& quirks) {
  std::string entry = quirk_driver(quirks);
  return entry.insert(
      entry.rfind("QUIRKS"),
      fmt::format(R"(OPENCL_LAYERS = "{}/tests/libusers-layer.so", SOURCES_LOG = "{}", )",
                  CLBENCH_BUILD_DIR, (box.path() / "sources").string()));
}

long sources_built(const Sandbox& box) { return std::ranges::count(box.read("sources"), '\n'); }

TEST(Sharing, AProgramIsBuiltOnceForAllItsLaunchesAndOnceByItsCalls) {
  const Sandbox box;
  recorded(box, "unusual-app kernels 3 3 -cl-std=CL3.0");
  box.write("bench.toml", logging_driver(box, ""));
  const auto rows = replayed(box, "--case '*'");
  EXPECT_EQ(rows.size(), 4);
  for (const auto& row : rows) EXPECT_EQ(row["status"], "pass") << row;
  EXPECT_EQ(sources_built(box), 2);
}

TEST(Sharing, TimedRoundsLoadABinaryWhereTheDriverHasNoCache) {
  const Sandbox box;
  recorded(box, "unusual-app kernels 2 2 ''");
  box.write("bench.toml", logging_driver(box, "platform-name:Intel(R) OpenCL"));
  const auto rows =
      box.shell("bench replay a.clrec --rounds 2 --case '*-k?' --format json").json()["results"];
  EXPECT_EQ(rows.size(), 2);
  for (const auto& row : rows) EXPECT_TRUE(row["time_ns"].is_number()) << row;
  // The referee builds it once, and so does the first round of the first launch.
  EXPECT_EQ(sources_built(box), 2);
}

TEST(Sharing, ACrashAtTheExitOfASharedWorkerReplacesThePass) {
  const Sandbox box;
  recorded(box, app_running("out[i] = 1;"));
  box.write("bench.toml", quirk_driver("segv-at-exit:clEnqueueNDRangeKernel"));
  const auto rows = replayed(box);
  ASSERT_EQ(rows.size(), 1);
  EXPECT_EQ(rows[0]["status"], "crash");
  EXPECT_THAT(rows[0]["detail"].get<std::string>(), ::testing::HasSubstr("at exit"));
}

TEST(Sharing, AFlakyFailureOfCallsCountsThoughAnotherDriverRanBesideIt) {
  const Sandbox box;
  recorded(box, "unusual-app", "--driver pocl --calls-only");
  const auto once = [&](const std::string& fault) {
    return quirk_driver(
        fmt::format("{0}:clCreateBuffer,every:9:{1}/{0}", fault, box.path().string()), fault);
  };
  box.write("bench.toml", once("abort") + once("hang"));
  std::vector<std::string> statuses;
  for (const auto& row : replayed(box, "--case '*/calls' --timeout 4"))
    statuses.push_back(row["status"]);
  EXPECT_THAT(statuses, ::testing::UnorderedElementsAre("crash", "timeout"));
}

TEST(Sharing, RecordSummarisesCallsAsShowDoesThoughItDoesNotReadThemBack) {
  const Sandbox box;
  const auto summary = recorded(box, "sh -c 'unusual-app; unusual-app'");
  const auto shown = box.bench({"show", "a.clrec", "--format", "json"}).json();
  EXPECT_GT(summary["calls"], 8);
  EXPECT_EQ(summary, shown);
}

}  // namespace
}  // namespace clbench::testing
