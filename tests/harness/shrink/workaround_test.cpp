#include "tests/harness/shrink/failing.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;

TEST(Workaround, ListsOnlyWhatCuresItAndGoesIntoTheReport) {
  const Sandbox box;
  const std::string id =
      failing_signature(box, quirk_driver("replace:max:HAS_OPTION*max,has-option:-cl-opt-disable"),
                        std::string(body_with_max) + "\nget_local_id(0);", 9);
  const auto found = box.shell("bench workaround --format json " + id).json()["workarounds"];
  ASSERT_EQ(found.size(), 1U) << found;
  EXPECT_EQ(found[0]["options"], "-cl-opt-disable");
  EXPECT_EQ(found[0]["passes"], 3);
  EXPECT_GT(found[0]["slowdown"], 0);
  box.shell("bench repro --no-try --out bug " + id);
  EXPECT_THAT(box.read("bug/report.md"), HasSubstr("cl-opt-disable"));
  box.write("bench.toml", quirk_driver(""));
  EXPECT_THAT(box.shell("bench workaround " + id).err, HasSubstr("no longer fails"));
}

TEST(KnownBugs, CrashesNamesOneThatAUsersFailureSharesItsSignatureWith) {
  const Sandbox box;
  failing_signature(box, pocl_driver() + quirk_driver("segv:clBuildProgram,only:get_global_id"),
                    body_with_max, 9);
  EXPECT_EQ(box.shell("bench crashes --format json").json()["signatures"].at(0)["known_bug"],
            nullptr);
  box.shell("bench run --case kernel/mad-sat-long --retries 0");
  const auto known =
      box.shell("bench crashes --format json").json()["signatures"].at(0)["known_bug"];
  EXPECT_EQ(known["case"], "kernel/mad-sat-long");
  EXPECT_EQ(known["drivers_without"], nlohmann::json::array({"pocl"}));
}

}  // namespace
}  // namespace clbench::testing
