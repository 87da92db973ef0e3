#include "harness/judge/reference/strict_compiler.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cstdio>
#include <map>
#include "harness/judge/reference/source_lines.hpp"
#include "plans/tokens.hpp"
#include "support/text.hpp"

namespace clbench::referee {
namespace {

/// Oclgrind ignores -Werror.
std::string as_error(const char* warning) {
  return fmt::format("#pragma clang diagnostic error \"-W{}\"\n", warning);
}

std::size_t offset_in(std::string_view source, const Violation& violation) {
  std::size_t start = 0;
  for (unsigned line = 1; line < violation.line && start < source.size(); ++line)
    start = std::min(source.find('\n', start), source.size() - 1) + 1;
  return start + violation.column - 1;
}

}  // namespace

std::vector<Violation> violations_in(std::string_view log) {
  constexpr std::string_view marker = " error: ";
  std::vector<Violation> violations;
  for (const std::string_view line : split(log, "\n")) {
    const std::size_t at = line.find(marker);
    Violation violation;
    if (at == std::string_view::npos ||
        std::sscanf(std::string(line.substr(0, at)).c_str(), "%*[^:]:%9u:%9u", &violation.line,
                    &violation.column) != 2)
      continue;
    violation.message = trimmed(line.substr(at + marker.size()));
    violations.push_back(std::move(violation));
  }
  return violations;
}

std::string constraint_directives() {
  std::string directives;
  for (const char* warning :
       {"incompatible-pointer-types", "pointer-sign", "int-conversion", "implicit-int",
        "implicit-function-declaration", "pointer-integer-compare",
        "compare-distinct-pointer-types", "pointer-type-mismatch", "conditional-type-mismatch",
        "excess-initializers"})
    directives += as_error(warning);
  return directives;
}

std::vector<std::string> warning_directives() {
  std::vector<std::string> directives;
  for (const char* warning : {"uninitialized",
                              "unsequenced",
                              "return-type",
                              "array-bounds",
                              "division-by-zero",
                              "integer-overflow",
                              "pointer-to-int-cast",
                              "int-to-pointer-cast",
                              "return-stack-address",
                              "infinite-recursion",
                              "format",
                              "zero-length-array",
                              "gnu",
                              "pointer-arith",
                              "missing-declarations",
                              "null-dereference",
                              "macro-redefined",
                              "typedef-redefinition",
                              "duplicate-decl-specifier",
                              "c11-extensions",
                              "c2x-extensions",
                              "pedantic"})
    directives.push_back(as_error(warning));
  return directives;
}

std::vector<Violation> build_strictly(DevicePool& pool, const Program& program,
                                      const std::string& directives) {
  const auto lines_in = [](std::string_view text) {
    return static_cast<unsigned>(std::ranges::count(text, '\n'));
  };
  std::vector<Violation> violations;
  unsigned lines_before = 0;
  for (const Program& unit : program.units.empty() ? std::vector{program} : program.units) {
    const Program strict = with_prelude(unit, directives);
    const auto failure = pool.simulate({.programs = {strict}}, {}).failure;
    // Oclgrind's log counts lines as they stand, whatever `#line` says.
    const unsigned added = lines_in(directives) + 1;
    for (Violation& violation : violations_in(failure ? failure->build_log : "")) {
      violation.line = violation.line > added ? violation.line - added + lines_before : 0;
      violations.push_back(std::move(violation));
    }
    lines_before += lines_in(strict.source) - added;
  }
  return violations;
}

std::optional<Violation> violation_behind(const Failure& refusal, const Program& program,
                                          const std::vector<Violation>& violations) {
  std::string errors;
  bool in_error = true;
  // A driver that only warns of a violation has refused the program for something else.
  for (const std::string_view line : split(refusal.build_log, "\n")) {
    if (line.find("warning") != std::string_view::npos) in_error = false;
    if (line.find("error") != std::string_view::npos) in_error = true;
    if (in_error) errors.append(line).append("\n");
  }
  const auto mentions = [&](const std::string& text) {
    return !text.empty() && errors.find(text) != std::string::npos;
  };
  for (const Violation& violation : violations) {
    if (mentions(violation.message.substr(0, violation.message.find('\''))) ||
        mentions(line_text(program, violation.line)) ||
        mentions(fmt::format(":{}:{}:", violation.line, violation.column)) ||
        mentions(fmt::format("line {}:", violation.line)) ||
        mentions(fmt::format("({}):", violation.line)))
      return violation;
  }
  return std::nullopt;
}

std::string with_pointer_casts(std::string source, const std::vector<Violation>& violations) {
  std::map<std::size_t, std::string, std::greater<>> insertions;
  const std::vector<Token> tokens = tokens_of(source);
  const auto offset_of = [&](const Token& token) {
    return static_cast<std::size_t>(token.text.data() - source.data());
  };
  for (const Violation& violation : violations) {
    const std::string& message = violation.message;
    if (message.find("pointer") == std::string::npos &&
        message.find("discards qualifiers") == std::string::npos)
      continue;
    // Clang points at an argument or a returned value itself, and otherwise at or before the `=`.
    auto token = std::ranges::lower_bound(tokens, offset_in(source, violation), {}, offset_of);
    if (message.find("passing") == std::string::npos &&
        message.find("returning") == std::string::npos) {
      token = std::find_if(token, tokens.end(), [](const Token& one) { return one.text == "="; });
      if (token != tokens.end()) ++token;
    }
    auto end = token;
    for (int depth = 0; end != tokens.end(); ++end) {
      depth +=
          int{end->text == "(" || end->text == "["} - int{end->text == ")" || end->text == "]"};
      if (depth < 0 || (depth == 0 && (end->text == "," || end->text == ";"))) break;
    }
    if (end == tokens.end()) continue;
    std::string space;
    for (const char* name : {"__global ", "__local ", "__constant "}) {
      if (message.find(name) != std::string::npos) space = name;
    }
    insertions[offset_of(*token)] = fmt::format("({}void*)(", space);
    insertions[offset_of(*end)] = ")";
  }
  for (const auto& [offset, text] : insertions) source.insert(offset, text);
  return source;
}

}  // namespace clbench::referee
