#pragma once

#include <gmock/gmock.h>

#include "support/text.hpp"
#include "tests/support/sandbox.hpp"

namespace clbench::testing {

/// The start of a shell command that runs one of scripts/ with this build's `bench`.
inline std::string script(const std::string& name) {
  return "env BENCH=bench " + shell_quoted(CLBENCH_SOURCE_DIR "/scripts/" + name) + " ";
}

}  // namespace clbench::testing
