#pragma once

#include <filesystem>
#include <memory>
#include "harness/capture/recording/recording.hpp"
#include "plans/trace/trace.hpp"

namespace clbench::recording {

inline constexpr int format_version = 2;
inline constexpr std::uintmax_t max_recording_bytes = std::uintmax_t{4} << 30;

/// Replaces the file once the whole recording is written. Throws InputError if it cannot, or if the
/// file holds anything but a recording.
void write_recording(const std::filesystem::path& file, const Summary& summary,
                     const std::vector<RecordedLaunch>& launches,
                     const std::vector<std::string>& trace_streams = {});

/// Whether the file says that it is a recording, of any version.
bool is_recording(const std::filesystem::path& file);

/// Reads a recording, and trusts nothing in it. Every method throws InputError, naming the file, if
/// it is damaged, too large or of a later format.
class RecordingFile {
 public:
  explicit RecordingFile(std::filesystem::path file);
  ~RecordingFile();

  Summary summary() const;

  /// Returns only the launches' numbers, kernels and ends, which is quick.
  std::vector<RecordedLaunch> index() const;

  /// Returns the launches in the index's order. They are read and checked when first asked for.
  const std::vector<RecordedLaunch>& launches();

  /// Returns how many of the program's processes have a trace. In format 1 none has.
  std::size_t trace_count() const;
  /// Reads and checks the trace of one of them, in the order in which they began.
  trace::Trace trace(std::size_t index) const;

 private:
  class Reader;

  template <class Work>
  auto refusing_damage(Work work) const;

  std::filesystem::path file_;
  std::unique_ptr<Reader> reader_;
  std::optional<std::vector<RecordedLaunch>> launches_;
};

}  // namespace clbench::recording
