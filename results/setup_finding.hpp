#pragma once

#include <string>

namespace clbench::setup {

enum class Severity {
  error,   ///< It was seen to keep OpenCL, or the program, from working.
  warning  ///< Something is amiss, but a working device is left.
};

/// One problem with a machine's set-up. Recordings keep these.
struct Finding {
  std::string kind;
  Severity severity = Severity::warning;
  std::string message;
  std::string remedy;  ///< Shell commands to paste, which may have comments among them.
};

}  // namespace clbench::setup
