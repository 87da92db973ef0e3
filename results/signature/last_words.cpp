#include "results/signature/last_words.hpp"

#include "results/signature/messages.hpp"
#include "support/text.hpp"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <cctype>
#include <utility>

namespace clbench::signatures {
namespace {

std::vector<std::string_view> closing_lines(std::string_view output) {
  constexpr std::size_t bytes = 4096;
  return split(output.substr(output.size() - std::min(output.size(), bytes)), "\r\n");
}

/// "float4" and "f32" are names; "a3f09c", "tmp48211" and "nan" are values.
bool is_value(std::string_view word) {
  const auto digit = word.find_first_of("0123456789");
  if (digit == std::string_view::npos)
    return word == "N" || boost::iequals(word, "nan") || boost::iequals(word, "inf");
  return word.size() - digit > 2 ||
         word.find_first_not_of("0123456789", digit) != std::string_view::npos;
}

/// How PoCL, Mesa, NVIDIA and Oclgrind name the source, or else Intel's "1:LINE:COLUMN:".
bool has_kernel_place(std::string_view line) {
  const auto place = line.substr(0, line.find(": "));
  return boost::contains(line, ".cl:") || boost::contains(line, "<kernel>:") ||
         boost::contains(line, "<source>:") ||
         (std::ranges::count(place, ':') == 2 &&
          place.find_first_not_of("0123456789:") == std::string_view::npos &&
          boost::starts_with(line.substr(place.size()), ": error: "));
}

}  // namespace

std::string plain_words(std::string_view line) {
  const std::string text = scrubbed(line);
  std::string words;
  for (const std::string_view word : identifiers_in(text)) {
    if (!is_value(word)) words.append(words.empty() ? "" : " ").append(word);
  }
  return words;
}

std::string_view last_telling_line(std::string_view output) {
  const auto lines = closing_lines(output);
  const auto found = std::find_if(lines.rbegin(), lines.rend(), [](std::string_view line) {
    return !boost::icontains(line, "warning") && !plain_words(line).empty();
  });
  return found == lines.rend() ? "" : *found;
}

std::string with_bare_assertion(std::string output) {
  const auto start = output.rfind("Assertion `");
  const auto end = std::min(output.size(), output.find_first_of("\r\n", start));
  const auto close = output.find("' failed", start);
  return close < end ? output.replace(close, end - close, "' failed.") : output;
}

bool is_compiler_error(std::string_view line) {
  return boost::contains(line, "error: ") && has_kernel_place(line);
}

std::string printed_diagnostic(std::string_view output) {
  for (const std::string_view line : closing_lines(output)) {
    if (is_compiler_error(line)) return first_diagnostic(line);
  }
  return {};
}

std::string without_caller(std::string_view diagnostic) {
  std::string text;
  std::string_view second_last;
  std::string_view last;
  for (const std::string_view word : split(diagnostic, " ")) {
    const bool after_preposition =
        boost::iequals(second_last, "in") || second_last == "from" || second_last == "by";
    const bool is_caller =
        after_preposition && (last == "function" || (last == "kernel" && word != "library"));
    text.append(text.empty() ? "" : " ").append(is_caller ? "<caller>" : word);
    second_last = std::exchange(last, word);
  }
  return text;
}

}  // namespace clbench::signatures
