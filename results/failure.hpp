#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/bytes.hpp"

namespace clbench {

enum class Status {
  pass,
  wrong,
  build_error,
  api_error,
  crash,
  timeout,
  skip,
  not_run,
  error,
  differs,    ///< drivers give different results, and nothing shows which is right
  unchecked,  ///< it ran, but nothing independent checked its values
};

/// What a child was busy with.
enum class Phase {
  none,
  prepare,   ///< our own work, before any driver is loaded
  start,     ///< loading the driver, making a context and a queue
  build,     ///< compiling programs
  transfer,  ///< making, writing and reading buffers
  launch,    ///< the first run of the kernels
  check,     ///< comparing outputs on the host
  timing,    ///< the repeated runs
  release,   ///< releasing OpenCL objects
  exit,      ///< exit handlers
  command,   ///< a user's program, which reports no phases
};

/// What a worker said that it was about to do.
struct Activity {
  Phase phase = Phase::none;
  std::string call;    ///< an OpenCL function, or empty
  std::string kernel;  ///< a kernel's name, or empty
};

/// One frame as the unwinder saw it.
struct Frame {
  std::string module;        ///< the mapped file's path; empty for anonymous memory
  std::string build_id;      ///< hexadecimal; empty if the module has none
  std::uint64_t offset = 0;  ///< from the module's start; 0 for anonymous memory
  std::string symbol;        ///< demangled; empty unless a symbol covers the address
};

struct ThreadStack {
  std::string name;
  bool main = false;          ///< the process's first thread
  bool running = false;       ///< it took the fatal signal, or was on a CPU at the timeout
  std::vector<Frame> frames;  ///< innermost first
};

/// The kind of error in a wrong output. Unlike the values, it is the same on every run.
enum class WrongKind {
  value,         ///< written, but not right
  unwritten,     ///< every bad value still holds its poison
  guard_before,  ///< a write before the buffer's start
  guard_after,   ///< a write past the buffer's end
};

struct BadValue {
  std::uint64_t index = 0;  ///< in elements of Mismatch::type; for a guard, bytes into that zone
  Bytes got;                ///< one element's memory, so that no 64-bit value is rounded
  Bytes expected;
  double tolerance = 0;  ///< absolute
};

/// How one buffer differs from what it should hold.
struct Mismatch {
  WrongKind kind = WrongKind::value;
  std::string kernel;       ///< the kernel that should have written it
  std::size_t buffer = 0;   ///< its index in the plan
  std::string type;         ///< OpenCL C's name for the scalar type
  std::uint64_t count = 0;  ///< of bad values
  std::uint64_t total = 0;  ///< of values checked
  std::vector<BadValue> first;
  std::string detail;  ///< all of the above, in words
};

/// What makes a generated kernel's failure go away. Both fields are empty if nothing was found to.
struct Cure {
  std::string setting;    ///< a driver's variable, as "NAME=value"
  std::string construct;  ///< a part of the language, without which the kernel passes

  bool operator==(const Cure&) const = default;
};

/// The raw facts of one failed attempt. Signatures are derived from these alone.
struct Failure {
  Status status = Status::error;
  Activity activity;
  std::string detail;
  std::string signal;                   ///< "SIGSEGV", if a signal ended the process
  std::optional<int> exit_code;         ///< if the process ended by itself when it should not have
  std::string api_error;                ///< "CL_INVALID_VALUE"
  std::optional<double> timeout_s;      ///< the limit that a hang passed
  std::optional<double> stalled_s;      ///< how long it had by then said, read and written nothing
  std::vector<std::string> last_words;  ///< of a command: the last line of each of its streams
  std::optional<Mismatch> mismatch;
  std::vector<ThreadStack> threads;  ///< empty where tracing is off or forbidden
  std::string build_log;
  std::string output;        ///< the tail of stdout and stderr, as bytes
  std::string kernel_log;    ///< GPU faults and resets that the OS logged meanwhile
  std::optional<Cure> cure;  ///< only for a generated kernel
  std::string rule;          ///< of the API, if a call of a trace broke one
  std::string test;          ///< the name under which a suite reported it, if one did
};

}  // namespace clbench
