#pragma once

#include <cstddef>

namespace clbench::shrink {

/// How far a reduction went.
struct Extent {
  std::size_t size_before = 0;  ///< in a kernel's lines, or a trace's calls
  std::size_t size_after = 0;
  bool of_calls = false;
  bool stopped = false;      ///< early, by the time or by Ctrl-C
  bool interrupted = false;  ///< by Ctrl-C
};

}  // namespace clbench::shrink
