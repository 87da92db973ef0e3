#pragma once

// The two forms in which macOS tells of stacks. They are read, and tested, on every system.

#include <optional>
#include <string_view>

#include "results/failure.hpp"

namespace clbench::supervisor {

struct CrashReport {
  int pid = 0;
  ThreadStack faulting;
};

/// An .ips file: a line of JSON, and then the report in JSON. Nothing for another kind of report,
/// or for one that is not yet whole.
std::optional<CrashReport> parse_crash_report(std::string_view text);

/// The output of `sample`: for each thread, the stack that was seen most often.
std::vector<ThreadStack> parse_call_graph(std::string_view text);

}  // namespace clbench::supervisor
