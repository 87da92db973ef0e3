#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clbench::shrink {

/// A source as its tokens. A directive is one token, which ends in a newline.
using Code = std::vector<std::string>;

Code code_of(std::string_view source);

/// Returns the source, with a line for each statement.
std::string text_of(const Code& code);

/// Tokens from `begin` up to `end`.
struct Range {
  std::size_t begin = 0;
  std::size_t end = 0;

  bool empty() const { return begin >= end; }
  bool holds(std::size_t at) const { return at >= begin && at < end; }
};

Code part_of(const Code& code, Range range);
Code joined(std::initializer_list<Code> parts);

struct Edit {
  Range range;
  Code replacement;
};

/// Returns the code with the edits made. An edit inside or across an earlier one is passed over.
Code edited(const Code& code, std::vector<Edit> edits);

/// Returns about how many lines the code has once it is formatted.
std::size_t statements_in(const Code& code);

/// Returns the measure that shrinking lowers: lines most of all, then tokens, then letters.
std::size_t cost_of(const Code& code);

}  // namespace clbench::shrink
