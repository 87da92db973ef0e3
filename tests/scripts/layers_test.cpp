#include <gmock/gmock.h>
#include <string>
#include "tests/support/sandbox.hpp"

namespace clbench::testing {
namespace {

TEST(Layers, AnIncludeOutsideTheTableFailsTheLint) {
  const auto checked = [](const std::string& file, const std::string& header) {
    const Sandbox box;
    box.write(file, "\n#include \"" + header + "\"\n");
    return box.shell(CLBENCH_SOURCE_DIR "/scripts/check-includes .");
  };
  EXPECT_EQ(checked("workloads/afm/a.cpp", "plans/plan.hpp").status, 0);
  EXPECT_EQ(checked("plans/a.cpp", "results/result.hpp").status, 0);
  EXPECT_EQ(checked("plans/a.cpp", "results/store/store.hpp").status, 1);
  EXPECT_EQ(checked("harness/new/a.cpp", "plans/plan.hpp").status, 1);
  EXPECT_THAT(checked("results/report/a.cpp", "workloads/catalogue.hpp").err,
              ::testing::StartsWith("results/report/a.cpp:2: results/report may not include"));
}

}  // namespace

}  // namespace clbench::testing
