// stacks.jsonl holds failures that real drivers gave on the known-bugs kernels. `bug` is a
// model-labelled name for the cause, and `id` is what the first version of the rules gives.

#include <gmock/gmock.h>

#include <set>

#include "results/record_json.hpp"
#include "results/signature/signature.hpp"
#include "support/file.hpp"
#include "support/text.hpp"

namespace clbench::testing {
namespace {

TEST(RealStacks, EachBugHasOneIdOfItsOwnAndReleasedIdsHold) {
  std::map<std::string, std::set<std::string>> ids_of_bug;
  std::map<std::string, std::set<std::string>> bugs_of_id;
  const std::string lines = read_file(CLBENCH_SOURCE_DIR "/tests/results/signature/stacks.jsonl");
  for (const std::string_view line : split(lines, "\n")) {
    const Json row = Json::parse(line);
    const auto failure = row["failure"].get<Failure>();
    const auto case_id = row["case"].get<std::string>();
    const auto bug = row["bug"].get<std::string>();
    const std::string id = signatures::signature_of(failure, case_id, {}).id;
    ids_of_bug[bug].insert(id);
    bugs_of_id[id].insert(bug);
    EXPECT_TRUE(signatures::answers_to(row["id"].get<std::string>(), failure, case_id, {})) << bug;
  }
  EXPECT_GE(ids_of_bug.size(), 14);
  for (const auto* groups : {&ids_of_bug, &bugs_of_id}) {
    EXPECT_THAT(*groups, ::testing::Each(::testing::Pair(::testing::_, ::testing::SizeIs(1))));
  }
}

}  // namespace
}  // namespace clbench::testing
