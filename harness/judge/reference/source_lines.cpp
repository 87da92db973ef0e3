#include "harness/judge/reference/source_lines.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cctype>
#include <string_view>
#include <vector>
#include "plans/build_options.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench::referee {
namespace {

std::vector<std::string_view> lines_of(std::string_view source) {
  std::vector<std::string_view> lines;
  while (!source.empty()) {
    const std::size_t end = std::min(source.find('\n'), source.size());
    lines.push_back(source.substr(0, end));
    source.remove_prefix(std::min(end + 1, source.size()));
  }
  return lines;
}

std::vector<std::string_view> lines_of(const Program& program) {
  std::vector<std::string_view> lines = lines_of(program.source);
  for (const Program& unit : program.units) {
    for (const std::string_view line : lines_of(unit.source)) lines.push_back(line);
  }
  return lines;
}

/// Both `#line 12` and a preprocessor's `# 12 "file"` count.
bool sets_line_number(std::string_view line) {
  line = trimmed(line);
  if (!line.starts_with('#') || line.ends_with('\\') || line.find("*/") != std::string_view::npos ||
      line.find("/*") != std::string_view::npos)
    return false;
  line = trimmed(line.substr(1));
  return line.starts_with("line ") ||
         (!line.empty() && std::isdigit(static_cast<unsigned char>(line[0])) != 0);
}

}  // namespace

std::string numbered_source(const Program& program) {
  if (program.is_spirv || std::ranges::any_of(program.units, &Program::is_spirv) ||
      lines_of(program).empty())
    throw InputError("its program was not made from source");
  std::string text;
  unsigned number = 0;
  for (std::string_view line : lines_of(program)) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    text += fmt::format("{:5}  {}\n", ++number, printable(line));
  }
  return text;
}

std::string line_text(const Program& program, unsigned line) {
  const std::vector<std::string_view> lines = lines_of(program);
  return line == 0 || line > lines.size() ? "" : std::string(trimmed(lines[line - 1]));
}

std::string quoted_line(const Program& program, unsigned line) {
  constexpr std::size_t longest = 100;
  const std::string text = line_text(program, line);
  if (text.empty()) return line == 0 ? "the kernel" : fmt::format("line {}", line);
  return fmt::format("line {} (`{}{}`)", line, printable_line(valid_utf8(text.substr(0, longest))),
                     text.size() > longest ? "..." : "");
}

std::string description_of(const Diagnostic& diagnostic, const Program& program) {
  std::string access = quoted_line(program, diagnostic.line) + ' ' + diagnostic.text;
  if (diagnostic.earlier_text.empty()) return access;
  return fmt::format("a data race: {} that {} at {}{}", access, diagnostic.earlier_text,
                     quoted_line(program, diagnostic.earlier_line),
                     diagnostic.kind == Diagnostic::Kind::unfenced_race
                         ? ", and the barriers between them do not fence that memory"
                         : "");
}

Program with_prelude(Program program, const std::string& prelude) {
  std::size_t first_line = 1;
  for (Program* unit : sources_of(program)) {
    const std::vector<std::string_view> lines = lines_of(without_byte_order_mark(unit->source));
    const bool computes_with_lines = unit->source.find("__LINE__") != std::string::npos;
    std::string text = fmt::format("{}#line {}\n", prelude, computes_with_lines ? 1 : first_line);
    for (const std::string_view line : lines) {
      if (computes_with_lines || !sets_line_number(line)) text += line;
      text += '\n';
    }
    first_line += lines.size();
    unit->source = std::move(text);
  }
  return program;
}

}  // namespace clbench::referee
