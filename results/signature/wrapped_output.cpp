#include "results/signature/wrapped_output.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>

#include "support/text.hpp"

namespace clbench::signatures {
namespace {

/// The escape character as it is, and as pytest, CTest, Catch2 and others spell it.
constexpr auto escape_spellings = std::to_array<std::string_view>(
    {"\x1b", "#x1B", "[NON-XML-CHAR-0x1B]", "\\x1B", "\\x1b", "\xef\xbf\xbd"});

/// Returns the length of the "[31m" that `text` starts with, or 0.
std::size_t control_sequence_length(std::string_view text) {
  const std::size_t last = text.find_first_not_of("0123456789;", 1);
  const bool ends =
      last != std::string_view::npos && std::isalpha(static_cast<unsigned char>(text[last])) != 0;
  return ends ? last + 1 : 0;
}

/// Bash writes "script: line 3: 1234 Aborted (core dumped) ./app".
bool is_bash_report(std::string_view line) {
  const std::size_t word = std::min(line.find(" Aborted"), line.find(" Abort trap"));
  return word != std::string_view::npos && word > 0 && line.find(": line ") < word &&
         std::isdigit(static_cast<unsigned char>(line[word - 1])) != 0;
}

/// Returns where in `line` a report of an abort starts, if it has one.
std::optional<std::size_t> abort_report_in(std::string_view line) {
  constexpr auto starts = std::to_array<std::string_view>(
      {"Abort trap: 6", "zsh: abort ", "zsh: IOT instruction", "Fatal Python error: Aborted",
       "timeout: the monitored command dumped core", "Command terminated by signal 6"});
  if (is_bash_report(line) ||
      std::ranges::any_of(starts, [&](auto start) { return line.starts_with(start); }))
    return 0;
  constexpr std::string_view core = " (core dumped)";
  constexpr std::string_view word = "Aborted";
  if (line.ends_with(core)) line.remove_suffix(core.size());
  if (!line.ends_with(word)) return std::nullopt;
  line.remove_suffix(word.size());
  if (line.find("make") != std::string_view::npos && line.find(": *** [") != std::string_view::npos)
    return 0;
  // Dash writes the bare word, even after a message that lacks its line feed.
  return line.ends_with(' ') ? std::nullopt : std::optional(line.size());
}

}  // namespace

std::string without_colours(std::string_view text) {
  // GoogleTest drops the escape character. A code that ends a colour shows that it has done so.
  const bool has_bare_codes =
      text.find("[0m") != std::string_view::npos || text.find("[00m") != std::string_view::npos;
  std::string plain;
  for (std::size_t open = text.find('['); open != std::string_view::npos; open = text.find('[')) {
    plain += text.substr(0, open);
    text.remove_prefix(open);
    const std::size_t length = control_sequence_length(text);
    const auto* escape = std::ranges::find_if(
        escape_spellings, [&](std::string_view spelling) { return plain.ends_with(spelling); });
    if (length > 0 && escape != escape_spellings.end()) {
      plain.resize(plain.size() - escape->size());
      text.remove_prefix(length);
    } else if (has_bare_codes && length > 2 && text[length - 1] == 'm' &&
               !text.substr(length).starts_with(']')) {
      text.remove_prefix(length);
    } else {
      plain += '[';
      text.remove_prefix(1);
    }
  }
  return plain.append(text);
}

std::string_view before_abort_report(std::string_view output) {
  for (const std::string_view line : split(output, "\r\n")) {
    if (const auto start = abort_report_in(line))
      return output.substr(0, static_cast<std::size_t>(line.data() - output.data()) + *start);
  }
  return output;
}

}  // namespace clbench::signatures
