#include <fmt/format.h>
#include <gmock/gmock.h>
#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>
#include "harness/config/user_cases.hpp"
#include "harness/run/jobs/job.hpp"
#include "support/text.hpp"
#include "tests/harness/stored.hpp"

namespace clbench::testing {
namespace {

/// A fingerprint that moves cuts every user's history of that case.
TEST(Released, EveryFingerprintIsStillTheSame) {
  const std::filesystem::path folder = CLBENCH_SOURCE_DIR "/tests/harness/released";
  const std::vector<DeviceFacts> devices{{},
                                         {.compute_units = 2,
                                          .native_float_width = 16,
                                          .max_work_group_size = 4096,
                                          .max_work_item_sizes = {4096, 4096, 4096},
                                          .local_memory = 1 << 20},
                                         {.compute_units = 8,
                                          .native_float_width = 8,
                                          .max_work_group_size = 8192,
                                          .max_work_item_sizes = {8192, 8192, 8192}},
                                         {.type = "gpu",
                                          .compute_units = 132,
                                          .max_work_group_size = 1024,
                                          .max_work_item_sizes = {1024, 1024, 64},
                                          .local_memory = 49152}};
  const std::vector<Case> cases = config::all_cases(config::load_settings(folder / "bench.toml"));
  const std::string pinned = read_text(folder / "fingerprints.txt");
  ASSERT_GT(split(pinned, "\n").size(), 250U);
  for (const std::string_view line : split(pinned, "\n")) {
    std::string now(line.substr(0, line.find(' ')));
    const auto test = std::ranges::find(cases, now, &Case::id);
    ASSERT_NE(test, cases.end()) << line;
    const Planner planner = test->open();
    for (const DeviceFacts& device : devices) {
      const auto planned = jobs::job_for(planner, device);
      const auto* job = std::get_if<jobs::Job>(&planned);
      now += ' ' + (job == nullptr ? "-" : job->fingerprint);
    }
    EXPECT_EQ(now, line);
  }
}

TEST(Released, AnOldDatabaseTakesNewRunsWhoseTimesStayComparable) {
  const Sandbox box;
  box.write("bench.db", read_file(CLBENCH_SOURCE_DIR "/tests/results/fixture/1.0.0/bench.db"));
  const std::string before = box.bench({"show", "first"}).out;
  results_of(box, pocl_driver(), fmt::format("--rounds 2 --label now --case {}", quick_case));
  EXPECT_EQ(box.bench({"show", "first"}).out, before);
  EXPECT_EQ(
      box.shell(fmt::format(
                    "sqlite3 bench.db \"PRAGMA user_version; SELECT count(*) > 1, count(DISTINCT "
                    "fingerprint) FROM results WHERE case_id = '{}' AND driver = 'pocl'\"",
                    quick_case))
          .out,
      "2\n1|1\n");
}

TEST(Released, AnOldRecordingReplaysAsTheSameCasesWithTheSameFingerprints) {
  const Sandbox box;
  const std::filesystem::path release = CLBENCH_SOURCE_DIR "/tests/results/fixture/1.1.0";
  for (const char* file : {"bench.db", "app.clrec"}) box.write(file, read_file(release / file));
  box.write("bench.toml", pocl_driver());
  const Finished replayed = box.shell("bench replay app.clrec --rounds 1 --label now");
  EXPECT_EQ(replayed.status, 0) << replayed.out << replayed.err;
  const auto launches_in = [&](const char* run) {
    return box
        .shell(fmt::format("sqlite3 bench.db \"SELECT case_id, fingerprint FROM results WHERE "
                           "label = '{}' AND driver = 'pocl' ORDER BY 1\"",
                           run))
        .out;
  };
  EXPECT_THAT(launches_in("replayed"), ::testing::StartsWith("recording/app/1-"));
  EXPECT_EQ(launches_in("now"), launches_in("replayed"));
}

}  // namespace

}  // namespace clbench::testing
