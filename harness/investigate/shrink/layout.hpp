#pragma once

#include <string>
#include "harness/investigate/shrink/code.hpp"

namespace clbench::shrink {

/// Returns the source as people write it: a statement to a line, indented, with the usual spaces.
/// It has the same tokens, whatever they are. It serves where clang-format is not installed.
std::string laid_out(const Code& code);

}  // namespace clbench::shrink
