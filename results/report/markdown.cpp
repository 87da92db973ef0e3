#include "results/report/markdown.hpp"

#include <fmt/format.h>

#include <cctype>

#include "support/text.hpp"

namespace clbench::report {

std::string markdown_text(std::string_view text) {
  const std::string line = printable_line(text);
  const auto in_word = [&](std::size_t i) {
    return i < line.size() && std::isalnum(static_cast<unsigned char>(line[i])) != 0;
  };
  std::string escaped;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char letter = line[i];
    if (letter == '<' || letter == '>' || letter == '&') {
      escaped += letter == '&' ? "&amp;" : letter == '<' ? "&lt;" : "&gt;";
      continue;
    }
    // An underscore inside a word is plain, and names such as CL_INVALID_VALUE are full of them.
    const bool marks = std::string_view("\\`*[]|#~$").find(letter) != std::string_view::npos ||
                       (letter == '_' && !(in_word(i - 1) && in_word(i + 1)));
    if (marks) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string markdown_block(std::string_view text, std::string_view language) {
  std::string body = printable(text);
  if (!body.ends_with('\n')) body += '\n';
  std::string fence = "```";
  while (body.find(fence) != std::string::npos) fence += fence;
  return fmt::format("{0}{1}\n{2}{0}\n", fence, language, body);
}

}  // namespace clbench::report
