#pragma once

#include <array>
#include <atomic>
#include <filesystem>
#include <memory>
#include "harness/capture/recording/recording.hpp"

namespace clbench::recording {

inline constexpr const char* spool_variable = "CLBENCH_RECORDING";
/// This variable holds a copy of OPENCL_LAYERS, which ocl-icd cuts short as it reads it.
inline constexpr const char* layers_variable = "CLBENCH_LAYERS";

/// What the user asked to have kept.
struct Choices {
  std::vector<std::string> kernels;  ///< globs
  std::uint64_t launches = 4;        ///< of each kernel
  std::uint64_t bytes = 150'000'000;
};

/// Why a launch is not in a recording.
enum class Reason {
  repeated,
  enough,
  no_time,
  not_chosen,
  no_room,
  binary,
  unsupported,
  empty,
  unreadable,
  count
};

/// One kernel of one program.
struct KernelTally {
  std::atomic<std::uint64_t> key;
  std::atomic<std::uint64_t> launches;
  std::atomic<std::uint64_t> tries;  ///< at keeping one
  std::atomic<std::uint64_t> kept;
  std::array<std::atomic<std::uint64_t>, static_cast<std::size_t>(Reason::count)> left_out;
  std::array<char, 256> name;

  void leave_out(Reason reason) { ++left_out.at(static_cast<std::size_t>(reason)); }
};

/// Memory that all the processes share. It starts as zeros, and no lock guards it, as any of them
/// may be killed at any time.
struct Tallies {
  std::atomic<bool> layer_loaded;
  std::atomic<std::uint64_t> launches;
  std::atomic<std::uint64_t> calls_entered;
  std::atomic<std::uint64_t> calls_returned;
  std::atomic<std::uint64_t> builds;
  std::atomic<std::uint64_t> failed_builds;
  std::atomic<std::uint64_t> failed_calls;
  std::atomic<std::uint64_t> callback_texts;
  std::atomic<std::uint64_t> kept;
  std::atomic<std::uint64_t> bytes;
  std::atomic<std::size_t> last_kernel;
  std::array<KernelTally, 1 << 16> kernels;
  std::array<std::atomic<std::uint64_t>, 1 << 20> seen;

  /// When the table is full, kernels share a place.
  KernelTally& kernel(std::uint64_t key, const std::string& name);

  /// True only for the first process that asks with this key.
  bool is_new(std::uint64_t key);
};

/// The folder in which a program's processes leave what they record, so that nothing is lost with
/// them. Each file appears whole or not at all.
class Spool {
 public:
  static Spool create(const std::filesystem::path& folder, const Choices& choices);
  explicit Spool(std::filesystem::path folder);

  const Choices& choices() const { return choices_; }
  Tallies& tallies() const { return *tallies_; }

  /// Whether a chunk with this digest has been kept.
  bool has_chunk(const std::string& digest) const;

  /// Keeps the snapshots' frames, and takes them out of the snapshots. False if there is no room
  /// for them and for `other_bytes`.
  bool keep_frames(const std::vector<Snapshot*>& snapshots, std::size_t other_bytes) const;

  /// Replaces what was there for this launch.
  void put(const RecordedLaunch& launch) const;
  void remove(const RecordedLaunch& launch) const;

  void put(FailedCall call) const;
  void put_callback_text(const std::string& text) const;
  void put_device(const RecordedDevice& device) const;

  /// What a binary was built from, for any process that loads it.
  void put_origin(std::string_view binary, const Program& program) const;
  std::optional<Program> origin_of(std::string_view binary) const;

  /// Once the processes have ended. It also fills in their part of `summary`.
  std::vector<RecordedLaunch> collect(Summary& summary) const;

 private:
  void write(const std::string& name, std::string_view content) const;
  void write(const std::string& name, const RecordedLaunch& launch) const;

  std::filesystem::path folder_;
  Choices choices_;
  std::shared_ptr<Tallies> tallies_;
};

/// In words that are stored.
std::string_view reason_words(Reason reason);

}  // namespace clbench::recording
