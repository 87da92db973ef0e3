#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>

namespace clbench::recording {

/// Why a launch is not in a recording.
enum class Reason {
  enough,
  repeated,
  no_time,
  not_chosen,
  calls_only,
  no_room,
  no_disk,
  unknown_program,
  missing_header,
  program_variables,
  extension_memory,
  host_pointer,
  command_buffer,
  unsupported,
  empty,
  unreadable,
  count
};

/// Returns the reason in the words that a recording stores.
std::string_view reason_words(Reason reason);

/// The counts of one kernel of one program.
struct KernelTally {
  std::atomic<std::uint64_t> key;
  std::atomic<std::uint64_t> launches;
  std::atomic<std::uint64_t> tries;        ///< early launches whose memory was read
  std::atomic<std::uint64_t> kept;         ///< early launches, which are never displaced
  std::atomic<std::uint64_t> next_sample;  ///< the count of launches at which a sample is due
  /// The size of the last launch that was too large to keep, or to hold in case it fails; 0 if
  /// none.
  std::atomic<std::uint64_t> too_large_to_keep;
  std::atomic<std::uint64_t> too_large_to_watch;
  std::atomic<Reason> last_refusal;  ///< why the last early launch was not kept
  std::array<std::atomic<std::uint64_t>, static_cast<std::size_t>(Reason::count)> left_out;
  std::array<char, 256> name;

  void leave_out(Reason reason) { ++left_out.at(static_cast<std::size_t>(reason)); }
};

/// Memory that all the program's processes share. It starts as zeros, and no lock guards it, as any
/// of them may be killed at any time.
struct Tallies {
  std::atomic<bool> layer_loaded;
  std::atomic<std::uint64_t> launches;
  std::atomic<std::uint64_t> calls_entered;
  std::atomic<std::uint64_t> calls_returned;
  std::atomic<std::uint64_t> builds;
  std::atomic<std::uint64_t> failed_builds;
  std::atomic<std::uint64_t> failed_calls;
  std::atomic<std::uint64_t> callback_texts;
  std::atomic<std::uint64_t> drafts;  ///< numbers the files that are being written
  std::atomic<std::uint64_t> kept;
  std::atomic<std::uint64_t> bytes;         ///< that the recording will take
  std::atomic<std::uint64_t> sample_bytes;  ///< the part of them that samples can give back
  std::atomic<std::uint64_t> disk_reserve;  ///< free bytes in TMPDIR that are left to the program
  std::atomic<std::size_t> last_kernel;
  std::array<KernelTally, 1 << 13> kernels;
  std::array<std::atomic<std::uint64_t>, 1 << 18> seen;

  /// Returns the kernel's tally. When the table is full, kernels share one.
  KernelTally& kernel(std::uint64_t key, const std::string& name);

  std::size_t index_of(const KernelTally& tally) const {
    return static_cast<std::size_t>(&tally - kernels.data());
  }

  /// Returns true only to the first process that asks with this key.
  bool is_new(std::uint64_t key);
};

}  // namespace clbench::recording
