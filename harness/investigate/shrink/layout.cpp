#include "harness/investigate/shrink/layout.hpp"

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace clbench::shrink {
namespace {

bool is_spelt(std::string_view token, std::initializer_list<std::string_view> spellings) {
  return std::ranges::find(spellings, token) != spellings.end();
}

/// Returns whether the token can end an operand, so that an operator after it is not a prefix.
bool ends_value(std::string_view token) {
  if (token.empty() || is_spelt(token, {"if", "else", "for", "while", "switch", "case", "return"}))
    return false;
  return std::isalnum(static_cast<unsigned char>(token.back())) != 0 ||
         std::string_view("_)]'\"").find(token.back()) != std::string_view::npos;
}

/// Returns whether a space belongs between `left` and `right`. `before` is the token before both.
bool wants_space(std::string_view before, const std::string& left, const std::string& right) {
  const bool is_prefix = is_spelt(left, {"+", "-", "*", "&", "++", "--"}) && !ends_value(before) &&
                         !is_spelt(before, {"++", "--"});
  const bool is_suffix = is_spelt(right, {"(", "[", "++", "--"}) && ends_value(left);
  const bool is_close = is_prefix || is_suffix ||
                        is_spelt(left, {"(", "[", "{", ".", "->", "!", "~"}) ||
                        is_spelt(right, {")", "]", "}", ".", "->", ",", ";"});
  // Two tokens may read as others once they touch, as `-` and `-` do. So may three dots.
  return !is_close || left + right == ".." || code_of(left + right) != Code{left, right};
}

}  // namespace

std::string laid_out(const Code& code) {
  std::string text;
  std::size_t blocks = 0;
  // The brackets that keep a statement on its line: parentheses, and an initialiser's braces.
  std::size_t brackets = 0;
  bool starts_line = true;
  for (std::size_t at = 0; at < code.size(); ++at) {
    const std::string& token = code[at];
    if (token.ends_with('\n')) {
      text.append(starts_line ? "" : "\n").append(token);
      starts_line = true;
      continue;
    }
    const bool opens_block = token == "{" && brackets == 0 && (at == 0 || code[at - 1] != "=");
    const bool closes_block = token == "}" && brackets == 0;
    if (closes_block && blocks > 0) --blocks;
    if (starts_line) {
      text.append(2 * blocks, ' ');
    } else if (wants_space(at < 2 ? std::string_view() : code[at - 2], code[at - 1], token)) {
      text += ' ';
    }
    text += token;
    if (opens_block) {
      ++blocks;
    } else if (is_spelt(token, {"(", "{"})) {
      ++brackets;
    } else if (is_spelt(token, {")", "}"}) && brackets > 0) {
      --brackets;
    }
    const bool goes_on = at + 1 < code.size() && is_spelt(code[at + 1], {"else", ";"});
    starts_line = opens_block || (closes_block && !goes_on) || (token == ";" && brackets == 0);
    if (starts_line) text += '\n';
  }
  return starts_line ? text : text + '\n';
}

}  // namespace clbench::shrink
