#include "harness/run/jobs/runner.hpp"
#include "harness/run/drivers/listing.hpp"
#include "harness/run/matrix/run_writer.hpp"
#include "tests/support/sandbox.hpp"

#include <gmock/gmock.h>
#include <sstream>

namespace clbench::testing {
namespace {

/// Fills a buffer with ones, which needs no build, and expects each byte to be `expected`.
Plan filling(std::uint8_t expected, std::size_t bytes = 16) {
  return {.buffers = {{.name = "out", .bytes = bytes, .output = true}},
          .steps = {FillBuffer{BufferId{0}, {1}}},
          .timed = false,
          .oracle = {.assertions = {
                         {"fill", {{BufferId{0}, Scalar::u8, "out", ExpectedBits{{expected}}}}}}}};
}

class Runner : public ::testing::Test {
 protected:
  jobs::Runner on_pocl(const drivers::ChildLimits& limits = {}) {
    return {context_,
            drivers::listed_drivers(supervisor_,
                                    {{.build = {.name = "pocl", .library = "libpocl.so.2"}}}, {})
                .at(0),
            0, limits};
  }

 private:
  supervisor::Supervisor supervisor_;
  jobs::RunContext context_{supervisor_};
};

TEST_F(Runner, JudgesAlikeInAFreshAndInAWarmProcess) {
  jobs::Runner runner = on_pocl();
  for (const jobs::Process process : {jobs::Process::fresh, jobs::Process::warm}) {
    EXPECT_EQ(runner.run(filling(2), process).status(), Status::wrong);
    EXPECT_EQ(runner.run(filling(1), process).status(), Status::pass);
    EXPECT_EQ(runner.run(Skip{"why"}, process).status(), Status::skip);
  }
  EXPECT_EQ(memory_of(runner.observe(filling(2)).observed.buffers.at(0)), Bytes(16, 1));
  EXPECT_FALSE(runner.stop_warm_worker());
}

TEST_F(Runner, HoldsEveryRecipeToTheMemoryLimit) {
  EXPECT_GT(on_pocl().limits().memory, 0U);
  jobs::Runner runner = on_pocl({.memory = 300 << 20}).with_variables({{"UNUSED", "1"}});
  for (const jobs::Outcome& outcome :
       {runner.run(filling(1, 100 << 20)), runner.observe(filling(1, 100 << 20))}) {
    EXPECT_EQ(outcome.status(), Status::skip);
    EXPECT_THAT(outcome.failure.value().detail, ::testing::HasSubstr("300 MB may be used"));
  }
}

TEST(RunWriter, DatesARunAfterTheNewestAndKeepsResultsThatItDidNotRequest) {
  const Sandbox box;
  std::ostringstream log;
  matrix::Progress progress(log, false);
  clbench::Run future = matrix::new_run("", "", "");
  future.started += std::chrono::hours(1);
  matrix::RunWriter(box.path() / "bench.db", future, progress).finish({});

  clbench::Run run = matrix::new_run("next", "", "");
  matrix::RunWriter writer(box.path() / "bench.db", run, progress);
  const auto target =
      std::make_shared<const Target>(Target{{.name = "d"}, {.type = "cpu"}, run.host});
  for (const char* id : {"fuzz/1", "fuzz/2"})
    writer.add_unrequested({.key = id, .case_id = id, .target = target, .status = Status::pass});
  writer.finish({});

  const clbench::Run stored = writer.store().find_run("");
  EXPECT_EQ(stored.label, "next");
  EXPECT_GE(stored.finished.value(), stored.started);
  EXPECT_THAT(stored.requests.at(0).cases, ::testing::ElementsAre("fuzz/1", "fuzz/2"));
  EXPECT_EQ(writer.store().results(run.id).size(), 2U);
  EXPECT_THAT(log.str(), ::testing::HasSubstr("the clock is behind"));
}

}  // namespace
}  // namespace clbench::testing
