#pragma once

// A trace as a stream of bytes, which docs/reference/recording-format.md specifies. The recorder
// appends to one as the program runs. Recordings, workers and the database all hold the same form.

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "plans/trace/trace.hpp"
#include "results/result.hpp"

namespace clbench::trace {

inline constexpr std::size_t max_calls = 20'000'000;
/// Of the bytes that one argument points at.
inline constexpr std::uint64_t max_data_bytes = std::uint64_t{8} << 30;

/// Each method appends whole records to `bytes`, which the caller may empty between them.
class StreamWriter {
 public:
  /// The call as it is when it begins. Returns its position in the stream.
  std::size_t begin(const Call& call);
  /// The end of the call at `position`: its status, result, duration and outputs.
  void end(std::size_t position, const Call& call);
  /// Replaces an argument of an earlier call.
  void amend(std::size_t position, std::size_t parameter, const Arg& arg);
  /// Sites are numbered from 1, in the order in which they are written.
  void site(const Site& site);
  void describe(Object device, const DeviceInfo& info);
  void describe(Object kernel, const KernelInfo& info);
  /// What is known only when the program has ended.
  void ending(std::uint64_t calls_left_out, bool program_failed);

  /// Whether the stream has this chunk, so that it need not be compressed again.
  bool has_chunk(const std::string& digest) const { return chunks_.contains(digest); }

  std::string bytes;

 private:
  void define_chunks(const Arg& arg);
  void put(const Arg& arg);

  std::unordered_map<std::string, std::size_t> chunks_;
  std::vector<std::size_t> functions_;  ///< from 1, by Function; 0 until its name is written
  std::size_t function_count_ = 0;
  std::size_t calls_ = 0;
  std::uint64_t last_number_ = 0;
  std::uint64_t last_start_ns_ = 0;
};

std::string stream_of(const Trace& trace);

/// Reads a stream from anyone. Throws InputError, with the place, if it is damaged or too large.
Trace trace_from(std::string_view stream);

/// The trace as it is sent to a worker, and stored with a failure.
PackedPlan packed(const Trace& trace);
bool is_trace(const PackedPlan& plan);
/// Throws InputError as trace_from does.
Trace unpacked_trace(const PackedPlan& plan);

}  // namespace clbench::trace
