#include "harness/judge/reference/source_edits.hpp"

#include <algorithm>
#include <string>
#include <vector>
#include "plans/build_options.hpp"
#include "plans/tokens.hpp"

namespace clbench::referee {
namespace {

/// Text to put in place of a part of a source.
struct Replacement {
  std::string_view part;
  std::string text;
};

/// `propose(tokens)` returns replacements in the order of the source.
template <class Propose>
std::optional<Program> edited(Program program, Propose propose) {
  bool is_changed = false;
  for (Program* unit : sources_of(program)) {
    const std::string& source = unit->source;
    std::string text;
    const char* copied = source.data();
    for (const Replacement& replacement : propose(tokens_of(source))) {
      text.append(copied, replacement.part.data()).append(replacement.text);
      copied = replacement.part.data() + replacement.part.size();
      is_changed = true;
    }
    unit->source = text.append(copied, source.data() + source.size());
  }
  return is_changed ? std::optional(std::move(program)) : std::nullopt;
}

bool is_real_literal(const Token& token) {
  const bool is_hexadecimal = token.text.starts_with("0x") || token.text.starts_with("0X");
  return token.kind == Token::Kind::number &&
         token.text.find_first_of(is_hexadecimal ? "pP" : ".eE") != std::string_view::npos;
}

}  // namespace

Program with_literals_as_built(Program program) {
  if (!has_option(sources_of(program).front()->options, "-cl-single-precision-constant"))
    return program;
  const auto add_suffixes = [](const std::vector<Token>& tokens) {
    std::vector<Replacement> replacements;
    for (const Token& token : tokens) {
      if (is_real_literal(token) && token.text.find_last_of("0123456789.") + 1 == token.text.size())
        replacements.push_back({token.text, std::string(token.text) + 'f'});
    }
    return replacements;
  };
  return edited(program, add_suffixes).value_or(program);
}

std::optional<Program> with_full_fences(Program program) {
  return edited(std::move(program), [](const std::vector<Token>& tokens) {
    std::vector<Replacement> replacements;
    for (std::size_t at = 1; at + 3 < tokens.size(); ++at) {
      if ((tokens[at].text != "barrier" && tokens[at].text != "work_group_barrier") ||
          tokens[at + 1].text != "(" || tokens[at - 1].text == "define")
        continue;
      const std::string_view first = tokens[at + 2].text;
      const bool is_alone = tokens[at + 3].text == ")" || tokens[at + 3].text == ",";
      const std::string both = "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE";
      if (is_alone || tokens[at + 3].text == "|")
        replacements.push_back({first, is_alone ? both : both + " | " + std::string(first)});
    }
    return replacements;
  });
}

bool may_mention(Program program, std::initializer_list<std::string_view> parts) {
  const auto has_part = [&](const Token& token) {
    return token.kind == Token::Kind::word &&
           std::ranges::any_of(parts, [&](std::string_view part) {
             return token.text.find(part) != std::string_view::npos;
           });
  };
  return std::ranges::any_of(sources_of(program), [&](const Program* unit) {
    return unit->is_spirv || unit->source.empty() ||
           std::ranges::any_of(tokens_of(unit->source), has_part) ||
           std::ranges::any_of(tokens_of(unit->options), has_part);
  });
}

bool has_real_literal(Program program) {
  return std::ranges::any_of(sources_of(program), [&](const Program* unit) {
    return std::ranges::any_of(tokens_of(unit->source), is_real_literal);
  });
}

bool may_use_work_groups(const Program& program) {
  return may_mention(program, {"local", "group"});
}

}  // namespace clbench::referee
