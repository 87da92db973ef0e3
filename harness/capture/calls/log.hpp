#pragma once

// The file to which one process appends its trace. It is mapped, so that a call costs no system
// call, and what was appended is there however the process ends.

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clbench::calls {

struct LogLimits {
  std::filesystem::path folder;
  std::uint64_t most_bytes = 0;
  /// Is asked before the file grows by `step` bytes to `size`, and may refuse.
  std::function<bool(std::uint64_t step, std::uint64_t size)> may_grow;
};

class Log {
 public:
  /// Throws std::system_error if the file cannot be made.
  explicit Log(LogLimits limits);
  ~Log();
  Log(const Log&) = delete;
  Log& operator=(const Log&) = delete;

  /// Appends all of the bytes, or else none and never anything again.
  bool append(std::string_view bytes);
  void stop() { stopped_ = true; }
  bool is_stopped() const { return stopped_; }
  std::uint64_t size() const { return header().size; }
  std::uint64_t most_bytes() const { return limits_.most_bytes; }

  std::uint64_t room() const { return most_bytes() - std::min(most_bytes(), size()); }

  void count_call(bool is_serial) { ++(is_serial ? header().serial_calls : header().other_calls); }
  void count_left_out() { ++header().calls_left_out; }
  void note_context() { header().has_context = 1; }

  struct Header {
    std::uint64_t size;
    std::uint64_t calls_left_out;
    std::uint64_t has_context;
    std::uint64_t serial_calls;  ///< see count_if_serial
    std::uint64_t other_calls;
  };

 private:
  Header& header() const { return *static_cast<Header*>(memory_); }
  bool resize(std::uint64_t size);

  LogLimits limits_;
  std::filesystem::path file_;
  void* memory_ = nullptr;
  std::uint64_t mapped_ = 0;
  bool stopped_ = false;
};

/// The streams that processes have left in `folder`, in the order in which they began. If any made
/// a context, those that only asked about devices are passed over.
std::vector<std::string> collect_streams(const std::filesystem::path& folder, bool program_failed);

/// Returns how many calls those streams have, if all were kept, are in the core API, and run one
/// after another on one queue for each process, with no memory mapped or shared. There is then no
/// race to find in them.
std::optional<std::uint64_t> count_if_serial(const std::filesystem::path& folder);

}  // namespace clbench::calls
