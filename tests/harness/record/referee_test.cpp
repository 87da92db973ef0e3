#include <gmock/gmock.h>

#include "harness/judge/reference/traits.hpp"
#include "plans/includes.hpp"
#include "plans/snapshot_check.hpp"

namespace clbench::referee {
namespace {

Traits traits(const std::string& source, const std::string& options = "",
              std::vector<std::size_t> local = {1}) {
  return traits_of({.programs = {{source, options}},
                    .steps = {Launch{.kernel = "k", .local = std::move(local)}}});
}

TEST(Traits, ComeOnlyFromWhatTheKernelReaches) {
  const std::string helpers =
      "#define REAL double\ntypedef REAL real;\nint f(global int* p) { return atomic_inc(p); }\n";
  EXPECT_FALSE(traits(helpers + "kernel void k(global int* p) { *p = 0xe1; /* float */ }").reals);
  EXPECT_TRUE(traits(helpers + "kernel void k(global real* p) {}").doubles);
  EXPECT_TRUE(traits("kernel void k(global T* p) {}", "-DT=float4").reals);
  EXPECT_TRUE(
      traits("#define DECLARE(n) typedef float n;\nDECLARE(T); kernel void k(global T* p) {}")
          .reals);
  EXPECT_EQ(traits(helpers + "kernel void k(global int* p) { if (*p) atomic_add(p, 2); }").freedom,
            "");
  EXPECT_NE(traits(helpers + "kernel void k(global int* p) { f(p); }").freedom, "");
  EXPECT_NE(traits("kernel void k(global int* p) { *p = (int)atomic_inc(p); }").freedom, "");
  EXPECT_NE(traits("kernel void k(global int* p) { *p = get_group_id(0); }", "", {}).freedom, "");
  EXPECT_TRUE(
      traits("global int calls; kernel void k() { ++calls; }", "-cl-std=CL2.0").keeps_state);
  EXPECT_FALSE(traits("constant int n = 2; kernel void k() {}", "-cl-std=CL2.0").keeps_state);
}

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

TEST(Options, LoseTheirFoldersAndNothingElse) {
  EXPECT_EQ(without_include_folders("-I /a -DX=\"a -I b\" -I\"/b c\" -w -I/d"),
            "-DX=\"a -I b\" -w");
}

}  // namespace
}  // namespace clbench::referee
