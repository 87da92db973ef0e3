#include <fmt/format.h>
#include <gmock/gmock.h>
#include <regex>
#include "harness/run/matrix/run_matrix.hpp"
#include "tests/harness/stored.hpp"

namespace clbench::testing {
namespace {

TEST(Plans, AFileEditedDuringARunChangesNothing) {
  const Sandbox box;
  write_kernel_test(box, "t", "*out = 1;", "# clbench: timed");
  box.write("m.xyz", "1\n\nC 0 0 0\n");
  // Cases take their rounds in rotation, so the command runs between the others' first and second.
  const auto results = results_of(box,
                                  pocl_driver() + all_kernel_tests +
                                      "[[case]]\nworkload = 'afm'\nname = 'm'\nxyz = 'm.xyz'\ngrid "
                                      "= { origin = [0, 0, 3], step = 0.5, n = [4, 4, 4] }\n"
                                      "[[command]]\nname = 'edit'\nargv = ['sed', '-i', 's/= 1;/= "
                                      "2;/; s/C 0/O 1/', 't.cl', 'm.xyz']\n",
                                  "--suite user --rounds 2");
  ASSERT_THAT(box.read("t.cl"), ::testing::HasSubstr("= 2;"));
  for (const char* id : {"kernel/t", "afm/m"})
    EXPECT_EQ(result_of(results, id).timing.value().rounds.size(), 2U) << id;
}

/// This is all that a new source of plans does.
Result result_of_plan(const Sandbox& box, const Plan& plan) {
  const Case test{.id = "stored/1", .family = "stored", .suites = {"again"}, .open = [&] {
                    return Planner([&](const DeviceFacts&) { return plan; });
                  }};
  std::ostringstream log;
  matrix::run_matrix({.selection = {.suite = "again"}, .flags = {.rounds = 1, .retries = 0}},
                     {test}, config::load_settings(box.path() / "bench.toml"),
                     box.path() / "bench.db", log, false);
  return stored_results(box).at(0);
}

TEST(Plans, OneFromTheDatabaseRunsAndIsJudgedAgain) {
  for (const char* id : {"kernel/t", "reduce/own"}) {
    const Sandbox box;
    write_kernel_test(box, "t");
    const Result failed = results_of(box,
                                     quirk_driver("skip-kernels") + all_kernel_tests +
                                         "[[case]]\nworkload = 'reduce'\nname = 'own'\nn = 1000\n",
                                     fmt::format("--retries 0 --case {}", id))
                              .at(0);
    ASSERT_EQ(failed.status, Status::wrong);
    remove(box.path() / "t.cl");
    Plan plan = unpacked(failed.plan);
    EXPECT_EQ(result_of_plan(box, plan).status, Status::wrong);

    box.write("bench.toml", pocl_driver());
    const Result passed = result_of_plan(box, plan);
    EXPECT_EQ(passed.status, Status::pass) << passed.detail;
    EXPECT_EQ(passed.fingerprint, failed.fingerprint);

    // Another text, in which each kernel returns at once.
    std::string& source = plan.programs.at(0).source;
    source = std::regex_replace(source, std::regex(R"(kernel void [^{]*\{)"), "$& return;");
    EXPECT_EQ(result_of_plan(box, plan).status, Status::wrong) << id;
  }
}

TEST(Runs, StoreTheirOptionsAndEachResultsFacts) {
  const Sandbox box;
  const auto results = results_of(
      box, pocl_driver("a") + pocl_driver("b"),
      fmt::format("--rounds 2 --timeout 77 --case {} --case {}", quick_case, other_quick_case));
  const auto run = box.shell("bench show --format json").json();
  EXPECT_EQ(run["options"]["timeout"], "77");
  const auto& row = run["results"][0];
  EXPECT_GT(row["host_ns"], row["event_ns"]);
  EXPECT_GT(row["event_ns"], 0);
  EXPECT_GT(row["peak_memory"], 1 << 20);
  EXPECT_TRUE(row["parameters"].contains("n"));
  EXPECT_EQ(box.shell("sqlite3 bench.db 'SELECT count(*), count(DISTINCT case_id) FROM results "
                      "GROUP BY timing_group'")
                .out,
            "2|1\n2|1\n");
}

}  // namespace

}  // namespace clbench::testing
