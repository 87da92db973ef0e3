#include "plans/tokens.hpp"

#include <algorithm>
#include <cctype>

namespace clbench {
namespace {

bool is_word_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

bool is_decimal_digit(char letter) { return letter >= '0' && letter <= '9'; }

Token token_at(std::string_view rest) {
  std::size_t end = 1;
  const char first = rest.front();
  if (is_decimal_digit(first) || (first == '.' && rest.size() > 1 && is_decimal_digit(rest[1]))) {
    const auto is_sign = [&] {
      return (rest[end] == '+' || rest[end] == '-') &&
             std::string_view("eEpP").find(rest[end - 1]) != std::string_view::npos;
    };
    while (end < rest.size() && (is_word_letter(rest[end]) || rest[end] == '.' || is_sign())) ++end;
    return {Token::Kind::number, rest.substr(0, end)};
  }
  if (is_word_letter(first)) {
    while (end < rest.size() && is_word_letter(rest[end])) ++end;
    return {Token::Kind::word, rest.substr(0, end)};
  }
  if (first == '"' || first == '\'') {
    while (end < rest.size() && rest[end] != first && rest[end] != '\n')
      end += rest[end] == '\\' ? 2 : 1;
    return {Token::Kind::text,
            rest.substr(0, end < rest.size() && rest[end] == first ? end + 1 : end)};
  }
  for (const std::string_view mark :
       {"<<=", ">>=", "...", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++",
        "--",  "->",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##"}) {
    if (rest.starts_with(mark)) return {Token::Kind::mark, rest.substr(0, mark.size())};
  }
  return {Token::Kind::mark, rest.substr(0, 1)};
}

}  // namespace

std::vector<Token> tokens_of(std::string_view source) {
  std::vector<Token> tokens;
  bool in_directive = false;
  while (!source.empty()) {
    std::size_t length = 1;
    if (source.starts_with("//")) {
      length = source.find('\n');
    } else if (source.starts_with("/*")) {
      length = std::min(source.find("*/", 2), source.size()) + 2;
    } else if (source.starts_with("\\\n") || source.starts_with("\\\r\n")) {
      length = source.find('\n') + 1;
    } else if (source.front() == '\n') {
      in_directive = false;
    } else if (std::isspace(static_cast<unsigned char>(source.front())) == 0) {
      Token& token = tokens.emplace_back(token_at(source));
      token.starts_directive = !in_directive && token.text == "#";
      token.in_directive = in_directive |= token.starts_directive;
      length = token.text.size();
    }
    source.remove_prefix(std::min(length, source.size()));
  }
  return tokens;
}

}  // namespace clbench
