#pragma once

#include <cstdint>
#include <string>

namespace clbench {

enum class EntryKind {
  kernel,
  build,
  transfer,
  call,  ///< Any other call of the API.
  wait,  ///< The host waits, and the device runs no command.
};

/// One part of the time of a program's replay. The entries of a replay add up to its whole time.
struct ProfileEntry {
  EntryKind kind = EntryKind::call;
  std::string name;  ///< The name of a kernel or of a function, in most cases.
  std::uint64_t count = 0;
  double time_ns = 0;
};

}  // namespace clbench
