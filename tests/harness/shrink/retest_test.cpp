#include "support/text.hpp"
#include "tests/harness/shrink/failing.hpp"

#include <gmock/gmock.h>

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;

/// Stores the failure of a case that builds no program, and so is quick, on the driver "bad".
std::string quick_failure(const Sandbox& box, const std::string& retries = "0") {
  return box
      .run(
          {"--driver", "bad", "--case", "fill/api/f32/n:25", "--rounds", "1", "--retries", retries})
      .at(0)["signature"];
}

TEST(Retest, TellsAPassTheSameBugAndAnythingElseApart) {
  const Sandbox box;
  box.write("bench.toml", quirk_driver("segv:clCreateBuffer", "bad") + pocl_driver("good") +
                              quirk_driver("other-segv:clCreateBuffer", "other") +
                              quirk_driver("gpu", "gpu") +
                              "[[driver]]\nname = 'gone'\nicd = 'gone.so'\n");
  const std::string id = quick_failure(box);
  const auto answer = [&](const std::string& flags) {
    const Finished finished = box.shell("bench retest --format json " + id + " " + flags);
    return fmt::format("{} {}", finished.status, finished.json()["reproduced"].dump());
  };
  EXPECT_EQ(answer(""), "1 true");
  EXPECT_EQ(answer("--driver good"), "0 false");
  EXPECT_EQ(answer("--driver other"), "125 null");
  EXPECT_EQ(answer("--driver gone"), "125 null");
  EXPECT_EQ(answer("--driver gpu"), "125 null");
  EXPECT_EQ(answer("--driver gpu --device gpu --attempts 1"), "0 false");
  EXPECT_EQ(box.shell("bench retest --driver typo " + id).status, 2);
  EXPECT_EQ(box.shell("bench runs --format json").json()["runs"].size(), 1U);
}

TEST(Retest, TriesAFlakyFailureOftenEnoughAndCallsNoUnchangedDriverMended) {
  const Sandbox box;
  box.write("bench.toml",
            quirk_driver("segv:clCreateBuffer,every:8:" + (box.path() / "count").string(), "bad"));
  const std::string id = quick_failure(box, "2");
  const Finished few = box.shell("bench retest --attempts 1 " + id);
  EXPECT_EQ(few.status, 0);
  EXPECT_THAT(few.out, HasSubstr("not known to be mended"));
  const auto enough = box.shell("bench retest --format json " + id).json();
  EXPECT_EQ(enough["reproduced"], true);
  EXPECT_GT(enough["attempts"], 3);
}

TEST(Retest, AWrongValueNeedsNoneOfItsFiles) {
  const Sandbox box;
  const std::string id = failing_signature(box, quirk_driver("replace:max:min"), body_with_max, 9);
  box.shell("rm t.cl");
  box.write("bench.toml", quirk_driver("replace:max:min") + oclgrind_driver());
  EXPECT_EQ(box.shell("bench retest " + id).status, 1);
  EXPECT_EQ(box.shell("bench retest --driver oclgrind --device 0 " + id).status, 0);
}

TEST(Retest, AWrongValueThatWasStoredWithoutItsExpectationIsNeverAPass) {
  const Sandbox box;
  box.shell("cp " + shell_quoted(CLBENCH_SOURCE_DIR "/tests/results/fixture/1.0.0/bench.db") +
            " .");
  box.write("bench.toml", quirk_driver("skip-kernels"));
  EXPECT_EQ(box.shell("bench retest a232ce19040e").status, 1);
  // With another fingerprint, the built-in case can no longer stand in for what was stored.
  const std::string change = "sqlite3 bench.db \"UPDATE result SET fingerprint = 'other'\"";
  ASSERT_EQ(box.shell(change).status, 0);
  for (const char* command : {"retest", "workaround"}) {
    const Finished finished = box.shell(fmt::format("bench {} a232ce19040e", command));
    EXPECT_EQ(finished.status, 2);
    EXPECT_THAT(finished.err, HasSubstr("stored without its expected values"));
  }
}

}  // namespace
}  // namespace clbench::testing
