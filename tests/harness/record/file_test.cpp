#include <SQLiteCpp/SQLiteCpp.h>

#include "harness/capture/recording/file.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "tests/harness/record/recorded.hpp"

namespace clbench::testing {
namespace {

using recording::RecordedLaunch;
using ::testing::HasSubstr;

RecordedLaunch sound_launch() {
  return {.number = 1,
          .kernel = "k",
          .plan = {.programs = {{"kernel void k(global int* a) { *a = 1; }"}},
                   .buffers = {{.bytes = 4, .contents = snapshot_of(Bytes(4))}},
                   .steps = {Launch{.kernel = "k", .arguments = {BufferId{0}}, .global = {1}}}}};
}

/// Why the file is refused; empty if it is read.
std::string refusal_of(const std::filesystem::path& file) {
  try {
    recording::RecordingFile recording(file);
    recording.summary();
    recording.launches();
  } catch (const InputError& error) {
    return error.what();
  }
  return {};
}

TEST(RecordingFile, RefusesALaunchThatAWorkerCouldNotRun) {
  const Sandbox box;
  const auto launch_of = [](RecordedLaunch& one) -> Launch& {
    return std::get<Launch>(one.plan.steps[0]);
  };
  const std::vector<std::function<void(RecordedLaunch&)>> faults{
      [&](auto& one) { launch_of(one).arguments = {BufferId{5}}; },
      [&](auto& one) {
        launch_of(one).arguments = {BufferPart{BufferId{0}, 2, SIZE_MAX}};
      },
      [&](auto& one) { launch_of(one).local = {0}; },
      [&](auto& one) { one.kernel = launch_of(one).kernel = "../../k"; },
      [](auto& one) { one.plan.buffers[0].bytes = std::size_t{1} << 50; },
      [](auto& one) {
        one.plan.buffers[0].image = ImageShape{0x10b5, 0x10de, 999, 999};
      },
      [](auto& one) { one.plan.steps = {LibraryCall{"clblast"}}; },
      [](auto& one) { one.after = {snapshot_of(Bytes(3))}; }};
  recording::write_recording(box.path() / "a", {}, {sound_launch()});
  EXPECT_EQ(refusal_of(box.path() / "a"), "");
  for (const auto& fault : faults) {
    RecordedLaunch launch = sound_launch();
    fault(launch);
    recording::write_recording(box.path() / "a", {}, {launch});
    EXPECT_THAT(refusal_of(box.path() / "a"), HasSubstr("damaged")) << &fault - faults.data();
  }
}

TEST(RecordingFile, RefusesOneThatIsDamagedNewerOrHugeAndNeverRunsItsCommand) {
  const Sandbox box;
  const auto file = box.path() / "a.clrec";
  const auto write = [&] {
    recording::write_recording(file, {.command = {"touch", "ran", "\x1b[2J"}}, {sound_launch()});
  };
  for (const auto& [sql, words] : std::map<std::string, std::string>{
           {"PRAGMA user_version = 99", "newer release"},
           {"DELETE FROM launch", "launches are missing"},
           {"UPDATE blob SET data = x'00' WHERE name LIKE 'chunk%'", "checksum"},
           {"ALTER TABLE blob RENAME TO b; CREATE VIEW blob AS SELECT * FROM b", "tables"}}) {
    write();
    SQLite::Database(file, SQLite::OPEN_READWRITE).exec(sql);
    EXPECT_THAT(refusal_of(file), HasSubstr(words));
  }
  write();
  box.write("bench.toml", pocl_driver());
  EXPECT_EQ(box.shell("bench replay a.clrec --rounds 1").status, 0);
  EXPECT_EQ(box.shell("bench show a.clrec").out.find('\x1b'), std::string::npos);
  EXPECT_FALSE(exists(box.path() / "ran"));
  resize_file(file, recording::max_recording_bytes + 1);
  EXPECT_THAT(refusal_of(file), HasSubstr("at most 4 GiB"));
  resize_file(file, 5000);
  EXPECT_THAT(box.shell("bench replay a.clrec").err,
              HasSubstr("a.clrec: the recording is damaged or cut short"));
}

/// format-1.clrec holds `recorded-app` in its modes memory, svm and link. It is never written
/// again.
TEST(RecordingFile, OfTheFirstFormatOpensWholeAndKeepsItsFingerprints) {
  recording::RecordingFile file(CLBENCH_SOURCE_DIR "/tests/harness/record/format-1.clrec");
  EXPECT_EQ(file.summary().total().recorded, 5U);
  std::string launches;
  for (const RecordedLaunch& launch : file.launches()) {
    launches += fmt::format("{} {} {}\n", launch_name(launch), fingerprint_of(launch.plan),
                            hash_text(chars_of(memory_of(launch.after.at(0)))));
  }
  EXPECT_EQ(launches,
            "1-parts f712cd917b56db4f bd267b2862f0e088\n"
            "2-structs c4f2928519425e61 f179472c47916d87\n"
            "3-pixels c63a91311a6b4ac2 090b1352c43ddf3c\n"
            "4-walk c5f6a681ecad2f56 dd50780d401980ba\n"
            "5-add 84946e92f165e157 698ed3fe5bc44c8f\n");
}

}  // namespace
}  // namespace clbench::testing
