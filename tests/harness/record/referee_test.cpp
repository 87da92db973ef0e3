#include <gmock/gmock.h>

#include "plans/includes.hpp"
#include "plans/plan.hpp"
#include "plans/snapshot_check.hpp"

namespace clbench::referee {
namespace {

TEST(Snapshots, RoundTripAndShareEqualChunks) {
  Bytes memory(2 * chunk_bytes + 7, 3);
  memory.back() = 9;
  const Snapshot snapshot = snapshot_of(memory);
  EXPECT_EQ(memory_of(snapshot), memory);
  EXPECT_EQ(snapshot.chunks.at(0).frame, snapshot.chunks.at(1).frame);
  const Plan plan{.buffers = {{.bytes = memory.size(), .contents = snapshot}}};
  EXPECT_EQ(initial_bytes(unpacked(packed(plan)).buffers.at(0)), memory);
}

TEST(Snapshots, AreCheckedNumberByNumberWithinTheirSlack) {
  const auto floats = [](const std::vector<float>& values) {
    return snapshot_of(bytes_of_each(values));
  };
  const ExpectedOutput output{.values =
                                  ExpectedSnapshot{floats({1, 2, NAN, 4}), Layout::of(Scalar::f32),
                                                   1, 0, floats({0, 0.5, 0, INFINITY})}};
  EXPECT_FALSE(snapshot_mismatch(output, "k", floats({1.0000001F, 2.5, -NAN, NAN})));
  for (const Snapshot& bad : {floats({1.000001F, 2, NAN, 4}), floats({1, 2.6F, NAN, 4}),
                              floats({1, 2, 3, 4}), floats({NAN, 2, NAN, 4})})
    EXPECT_EQ(snapshot_mismatch(output, "k", bad).value_or(Mismatch{}).count, 1U);
}

TEST(Snapshots, AcceptAnyValueWhereTheSlackHasAllItsBitsSet) {
  const auto ints = [](const std::vector<int>& values) {
    return snapshot_of(bytes_of_each(values));
  };
  const ExpectedOutput output{
      .values = ExpectedSnapshot{ints({1, 2}), Layout::of(Scalar::i32), 0, 0, ints({-1, 0})}};
  EXPECT_FALSE(snapshot_mismatch(output, "k", ints({INT32_MIN, 2})));
  EXPECT_TRUE(snapshot_mismatch(output, "k", ints({1, 3})));
}

TEST(Oracles, KeepTheirStatusAndReadTheDoubtOfRelease110AsUnchecked) {
  for (const Status status : {Status::pass, Status::unchecked, Status::differs})
    EXPECT_EQ(unpacked(packed({.oracle = {.status_if_met = status}})).oracle.status_if_met, status);
  const Oracle old = unpacked(packed({.oracle = {.doubt = "nothing could say"}})).oracle;
  EXPECT_EQ(old.status_if_met, Status::unchecked);
  EXPECT_EQ(old.finding, "nothing could say");
}

TEST(Options, LoseTheirFoldersAndNothingElse) {
  EXPECT_EQ(without_include_folders("-I /a -DX=\"a -I b\" -I\"/b c\" -w -I/d"),
            "-DX=\"a -I b\" -w");
}

}  // namespace
}  // namespace clbench::referee
