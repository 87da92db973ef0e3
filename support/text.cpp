#include "support/text.hpp"

#include <fmt/format.h>
#include <fnmatch.h>
#include <utf8.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

namespace clbench {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

bool glob_matches(const std::string& pattern, const std::string& text) {
  return pattern == text || fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

bool passes_filter(const std::vector<std::string>& patterns, const std::string& text) {
  const auto matches = [&](const std::string& pattern) { return glob_matches(pattern, text); };
  return patterns.empty() || std::ranges::any_of(patterns, matches);
}

std::string glob_escaped(const std::string& text) {
  std::string escaped;
  for (const char letter : text) {
    if (std::string_view("*?[\\").find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view space = " \t\r\n\f\v";
  const auto first = text.find_first_not_of(space);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(space) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (auto first = text.find_first_not_of(separators); first != std::string_view::npos;) {
    const auto end = text.find_first_of(separators, first);
    pieces.push_back(text.substr(first, end - first));
    first = text.find_first_not_of(separators, end);
  }
  return pieces;
}

std::vector<std::string_view> identifiers_in(std::string_view text) {
  const auto is_part = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
  };
  std::vector<std::string_view> names;
  for (const auto* at = text.begin(); (at = std::find_if(at, text.end(), is_part)) != text.end();) {
    const auto* end = std::find_if_not(at, text.end(), is_part);
    names.emplace_back(std::exchange(at, end), end);
  }
  return names;
}

std::string valid_utf8(std::string_view text) {
  // utfcpp 3 throws on a sequence that the end of the text cuts short.
  std::string valid = utf8::replace_invalid(std::string(text) + ' ');
  valid.pop_back();
  return valid;
}

std::string printable(std::string_view text) {
  std::string shown;
  for (const char32_t point : utf8::utf8to32(valid_utf8(text))) {
    const bool control = point < 0x20 || (point >= 0x7f && point < 0xa0);
    if (control && point != '\n' && point != '\t') {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned>(point));
    } else {
      utf8::append(point, shown);
    }
  }
  return shown;
}

std::string printable_line(std::string_view text) {
  std::string line = printable(text);
  std::ranges::replace_if(
      line, [](char letter) { return letter == '\n' || letter == '\t'; }, ' ');
  return line;
}

std::string shell_quoted(std::string_view word) {
  const auto plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("%+,-./:=@_").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, plain)) return std::string(word);
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

std::string did_you_mean(std::string_view word, const std::vector<std::string>& candidates) {
  const auto distance = [&](const std::string& candidate) {
    return edit_distance(word, candidate);
  };
  const auto nearest = std::ranges::min_element(candidates, {}, distance);
  if (nearest == candidates.end() ||
      distance(*nearest) > std::max<std::size_t>(2, word.size() / 2)) {
    return "";
  }
  return fmt::format("; did you mean '{}'?", *nearest);
}

std::string shell_words(const std::vector<std::string>& argv) {
  std::string words;
  for (const std::string& argument : argv)
    words += (words.empty() ? "" : " ") + shell_quoted(argument);
  return words;
}

}  // namespace clbench
