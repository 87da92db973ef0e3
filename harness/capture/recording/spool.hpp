#pragma once

#include <filesystem>
#include <memory>
#include "harness/capture/recording/recording.hpp"
#include "harness/capture/recording/tallies.hpp"

namespace clbench::recording {

inline constexpr const char* spool_variable = "CLBENCH_RECORDING";
/// This variable holds a copy of OPENCL_LAYERS, which ocl-icd cuts short as it reads it.
inline constexpr const char* layers_variable = "CLBENCH_LAYERS";

/// What the user asked to have kept.
struct Choices {
  std::vector<std::string> kernels;  ///< globs
  std::uint64_t launches = 4;        ///< of each kernel
  std::uint64_t bytes = 150'000'000;
  bool calls_only = false;    ///< no launch is kept, so nothing waits
  bool watches_host = false;  ///< some of the host's own loads and stores are recorded too
};

/// Returns about what the snapshots add to a recording: their frames, and the file's own structure.
std::uint64_t stored_bytes(const std::vector<Snapshot>& snapshots);

/// The folder in which a program's processes leave what they record, so that nothing is lost with
/// them. Each file appears whole or not at all. Nothing is written that would fill the disk.
class Spool {
 public:
  /// Throws InputError if the disk has no room even for the tallies.
  static Spool create(const std::filesystem::path& folder, const Choices& choices);
  explicit Spool(std::filesystem::path folder);

  const Choices& choices() const { return choices_; }
  Tallies& tallies() const { return *tallies_; }

  /// Whether a chunk with this digest has been kept.
  bool has_chunk(const std::string& digest) const;

  /// Whether a file of this size leaves the program room in TMPDIR, and is within `ulimit -f`.
  bool has_disk_room(std::uint64_t bytes) const;

  /// Returns how much of --max-size is free, or would be once every sample is displaced.
  std::uint64_t room() const;
  /// Returns how much a launch that fails may add beyond --max-size.
  std::uint64_t room_for_failure() const { return choices_.bytes / 10; }

  /// Takes bytes of --max-size for a launch of `kernel`, and displaces samples if it must. Returns
  /// false if there is no room.
  bool reserve(std::uint64_t bytes, const KernelTally& kernel) const;
  void release(std::uint64_t bytes) const;

  /// Moves the frames out of the snapshots into files that later launches share, and that are never
  /// removed. Returns false if the disk has no room.
  bool keep_frames(std::vector<Snapshot>& snapshots) const;

  /// Turns a launch that was put with its frames into a sample, for which `bytes` were reserved.
  /// It displaces another sample if the kernel then has too many.
  void make_sample(const RecordedLaunch& launch, const KernelTally& kernel, std::uint64_t position,
                   std::uint64_t bytes) const;

  /// Replaces what was there for this launch. Returns false if the disk has no room.
  bool put(const RecordedLaunch& launch) const;
  void remove(const RecordedLaunch& launch) const;

  void put(FailedCall call) const;
  void put_callback_text(const std::string& text) const;
  void put_device(const RecordedDevice& device) const;

  /// Notes what a binary was built from, for any process that loads the binary.
  void put_origin(std::string_view binary, const Program& program) const;
  std::optional<Program> origin_of(std::string_view binary) const;

  /// Returns the launches, once the processes have ended, and fills in their part of `summary`.
  std::vector<RecordedLaunch> collect(Summary& summary) const;

 private:
  static constexpr const char* samples_folder = "samples";

  static std::string name_of(const RecordedLaunch& launch);
  bool write(const std::string& name, std::string_view content) const;
  bool write_launch(const std::string& name, const RecordedLaunch& launch) const;

  std::filesystem::path folder_;
  Choices choices_;
  std::shared_ptr<Tallies> tallies_;
};

}  // namespace clbench::recording
