#pragma once

#include <string_view>
#include <vector>

namespace clbench {

/// A piece of OpenCL C, which points into its source.
struct Token {
  enum class Kind { word, number, text, mark };
  Kind kind = Kind::mark;
  std::string_view text;
  bool in_directive = false;  ///< on a line of the preprocessor's
  bool starts_directive = false;
};

/// Without comments and white space. Each operator is one token.
std::vector<Token> tokens_of(std::string_view source);

}  // namespace clbench
