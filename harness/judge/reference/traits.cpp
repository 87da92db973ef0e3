#include "harness/judge/reference/traits.hpp"

#include <algorithm>
#include <map>
#include <set>
#include "plans/build_options.hpp"
#include "plans/spirv.hpp"
#include "plans/tokens.hpp"
#include "support/text.hpp"

namespace clbench::referee {
namespace {

using Tokens = std::span<const Token>;

bool has_token(Tokens tokens, std::string_view text) {
  return std::ranges::count(tokens, text, &Token::text) != 0;
}

/// The functions, declarations and directives at the top level.
std::vector<Tokens> definitions_in(Tokens tokens) {
  std::vector<Tokens> found;
  std::size_t start = 0;
  std::size_t directive = 0;
  int depth = 0;
  bool is_function = false;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (token.starts_directive) directive = at;
    if (token.in_directive) {
      const bool ends = at + 1 == tokens.size() || !tokens[at + 1].in_directive ||
                        tokens[at + 1].starts_directive;
      if (ends) found.push_back(tokens.subspan(directive, at + 1 - directive));
      if (ends && start == directive) start = at + 1;
      continue;
    }
    if (token.text == "{" && depth++ == 0)
      is_function = at > 0 && (tokens[at - 1].text == ")" || tokens[at - 1].in_directive);
    if (token.text == "}") depth = std::max(depth - 1, 0);
    if (depth == 0 &&
        (token.text == ";" || (token.text == "}" && is_function) || at + 1 == tokens.size())) {
      found.push_back(tokens.subspan(start, at + 1 - start));
      start = at + 1;
    }
  }
  if (start < tokens.size()) found.push_back(tokens.subspan(start));
  return found;
}

/// A superset of the names that it defines.
std::vector<std::string_view> names_defined_by(Tokens definition) {
  if (definition.front().starts_directive)
    return definition.size() > 2 && definition[1].text == "define"
               ? std::vector{definition[2].text}
               : std::vector<std::string_view>{};
  const bool is_function = definition.back().text == "}";
  std::vector<std::string_view> names;
  int depth = 0;
  for (std::size_t at = 0; at + 1 < definition.size(); ++at) {
    const std::string_view text = definition[at].text;
    const std::string_view next = definition[at + 1].text;
    depth += int{text == "{" || text == "("} - int{text == "}" || text == ")"};
    const bool is_named = is_function ? next == "("
                                      : next == ";" || next == "=" || next == "[" || next == "{" ||
                                            next == "," || next == "(";
    if (depth == 0 && is_named && definition[at].kind == Token::Kind::word &&
        text != "__attribute__")
      names.push_back(text);
  }
  return names;
}

/// Everything, where macros hide which definition is which.
std::vector<Tokens> reachable_from(std::string_view kernel,
                                   const std::vector<Tokens>& definitions) {
  std::multimap<std::string_view, Tokens> by_name;
  for (const Tokens definition : definitions) {
    for (const std::string_view name : names_defined_by(definition))
      by_name.emplace(name, definition);
  }
  const auto hides_names = [](Tokens one) {
    const bool calls_macro = one.size() > 1 && !one[0].in_directive && one[1].text == "(" &&
                             one[0].text != "__attribute__";
    return calls_macro || has_token(one, "##");
  };
  if (!by_name.contains(kernel) || std::ranges::any_of(definitions, hides_names))
    return definitions;
  std::vector<Tokens> reached;
  for (std::vector names{kernel}; !names.empty();) {
    const std::string_view name = names.back();
    names.pop_back();
    while (const auto node = by_name.extract(name)) {
      for (const Token& token : reached.emplace_back(node.mapped())) {
        if (by_name.contains(token.text)) names.push_back(token.text);
      }
    }
  }
  return reached;
}

bool starts_with_any(std::string_view word, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts,
                             [&](std::string_view start) { return word.starts_with(start); });
}

bool names_type(std::string_view word, std::string_view type) {
  for (const std::string_view start :
       {"convert_", "as_", "vload_", "vstore_", "vloada_", "vstorea_"}) {
    if (word.starts_with(start)) word.remove_prefix(start.size());
  }
  return word.starts_with(type) &&
         (word.size() == type.size() ||
          std::isdigit(static_cast<unsigned char>(word[type.size()])) != 0 ||
          word.substr(type.size()).starts_with("_r"));
}

/// An update whose old value is not looked at gives the same in any order.
bool is_ordered_atomic(Tokens tokens, std::size_t at) {
  const std::string_view word = tokens[at].text;
  if (!starts_with_any(word, {"atomic_", "atom_"}) || at + 1 == tokens.size() ||
      tokens[at + 1].text != "(" || word.ends_with("_fence") || word == "atomic_init")
    return false;
  const std::string_view before = tokens[at - 1].text;
  const bool after_cast = before == ")" && tokens[at - 3].text == "(" && at >= 4 &&
                          tokens[at - 4].text != "if" && tokens[at - 2].text != "void";
  const bool is_statement =
      !tokens[at].in_directive && !after_cast &&
      (before == ";" || before == "{" || before == "}" || before == "else" || before == ")");
  return !is_statement || word.find("xch") != std::string_view::npos ||
         word.find("store") != std::string_view::npos;
}

bool asks_of_group(std::string_view word) {
  return starts_with_any(word, {"get_local_", "get_group_id", "get_num_groups",
                                "get_enqueued_local_size", "work_group_"});
}

/// What the word at `at` leaves to the driver; empty if nothing.
std::string_view freedom_at(Tokens tokens, std::size_t at, const Launch& launch) {
  const std::string_view word = tokens[at].text;
  if (tokens[at].kind != Token::Kind::word) return {};
  if (launch.local.empty() && asks_of_group(word))
    return "the size of a work-group, which it leaves to the driver";
  if (word.find("sub_group_") != std::string_view::npos && word != "sub_group_barrier")
    return "the size of a sub-group";
  return at >= 3 && is_ordered_atomic(tokens, at) ? "the order of its atomics" : "";
}

void read_tokens(Tokens tokens, const Launch& launch, Traits& traits) {
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::string_view word = tokens[at].text;
    if (tokens[at].kind == Token::Kind::number)
      traits.reals |=
          word.find_first_of(word.starts_with("0x") || word.starts_with("0X") ? "pP" : ".eE") !=
          std::string_view::npos;
    if (tokens[at].kind != Token::Kind::word) continue;
    traits.doubles |= names_type(word, "double");
    traits.reals |= traits.doubles || names_type(word, "float") || names_type(word, "half") ||
                    word.ends_with("_imagef") || word.ends_with("_imageh");
    traits.filters |= word == "CLK_FILTER_LINEAR";
    traits.relaxed |= starts_with_any(word, {"work_group_reduce", "work_group_scan"});
    traits.uses_groups |= asks_of_group(word) || word == "local" || word == "__local" ||
                          word == "reqd_work_group_size";
    if (const auto freedom = freedom_at(tokens, at, launch); !freedom.empty())
      traits.freedom = freedom;
  }
}

bool is_variable(Tokens definition) {
  if (definition.front().in_directive) return false;
  if (definition.back().text == "}") {
    const auto body = std::ranges::find(definition, "{", &Token::text);
    return has_token({body, definition.end()}, "static");
  }
  const Tokens head(definition.begin(), std::ranges::find(definition, "=", &Token::text));
  return std::ranges::none_of(std::array{"(", "typedef", "constant", "__constant", "const", "{"},
                              [&](const char* word) { return has_token(head, word); }) &&
         head.size() > 1;
}

void read_spirv(std::string_view module, const Launch& launch, Traits& traits) {
  constexpr unsigned type_float = 22, variable = 59, decorate = 71, cross_work_group = 5,
                     built_in = 11;
  for (const SpirvInstruction& instruction :
       spirv_instructions(module).value_or(std::vector<SpirvInstruction>{})) {
    const unsigned opcode = instruction.opcode;
    const auto operand = [&](std::size_t index) {
      return index < instruction.operands.size() ? instruction.operands[index] : 0;
    };
    traits.reals |= opcode == type_float;
    traits.doubles |= opcode == type_float && operand(1) == 64;
    traits.keeps_state |= opcode == variable && operand(2) == cross_work_group;
    if (opcode >= 227 && opcode <= 242) traits.freedom = "the order of its atomics";
    const unsigned asks = opcode == decorate && operand(1) == built_in ? operand(2) : 0;
    if ((asks >= 36 && asks <= 41) || (opcode >= 261 && opcode <= 271) ||
        (opcode >= 333 && opcode <= 366))
      traits.freedom = "the size of a sub-group";
    if (asks >= 24 && asks <= 27 && launch.local.empty())
      traits.freedom = "the size of a work-group, which it leaves to the driver";
  }
  // Its functions cannot be nudged, so all its results get the room that those would need.
  traits.relaxed |= traits.reals;
  traits.uses_groups = true;
}

}  // namespace

Traits traits_of(const Plan& plan) {
  Traits traits;
  const auto* launch = plan.steps.empty() ? nullptr : std::get_if<Launch>(plan.steps.data());
  if (launch == nullptr) return traits;
  Program program = plan.programs.at(launch->program);
  std::string text;
  std::string options = program.options;
  for (const Program* source : sources_of(program)) {
    options += ' ' + source->options;
    source->is_spirv ? read_spirv(source->source, *launch, traits)
                     : void(text += source->source + '\n');
  }
  const auto has_option = [&](const char* option) {
    return options.find(option) != std::string::npos;
  };
  const std::vector<Token> tokens = tokens_of(text);
  const std::vector<Tokens> definitions = definitions_in(tokens);
  for (const Tokens definition : reachable_from(launch->kernel, definitions))
    read_tokens(definition, *launch, traits);
  // A type may come from -D. The version of the language is no real.
  for (const std::string_view option : split(options, " ")) {
    if (!option.starts_with("-cl-")) read_tokens(tokens_of(option), *launch, traits);
  }
  traits.keeps_state |= (has_option("-cl-std=CL2") || has_option("-cl-std=CL3")) &&
                        std::ranges::any_of(definitions, is_variable);
  traits.relaxed |=
      has_option("-cl-fast-relaxed-math") || has_option("-cl-unsafe-math-optimizations");
  traits.finite_only = has_option("-cl-fast-relaxed-math") || has_option("-cl-finite-math-only");
  constexpr unsigned linear_filter = 0x1141;
  for (const Argument& argument : launch->arguments) {
    const auto* sampler = std::get_if<Sampler>(&argument);
    traits.filters |= sampler != nullptr && sampler->filter == linear_filter;
  }
  return traits;
}

std::optional<Program> with_freedom_barred(const Plan& plan) {
  const auto& launch = std::get<Launch>(plan.steps.at(0));
  Plan barred{.programs = plan.programs, .steps = {launch}};
  Program& program = barred.programs.at(launch.program);
  bool has_conditions = false;
  for (Program* source : sources_of(program)) {
    if (source->is_spirv) return std::nullopt;
    const std::string text = source->source;
    const std::vector<Token> tokens = tokens_of(text);
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      const std::string_view word = tokens[at].text;
      has_conditions |= at > 0 && tokens[at - 1].starts_directive && word.starts_with("if");
      if (!freedom_at(tokens, at, launch).empty())
        source->source.replace(static_cast<std::size_t>(word.data() - text.data()), word.size(),
                               word.size(), '@');
    }
  }
  if (!has_conditions || !traits_of(barred).freedom.empty()) return std::nullopt;
  return std::move(program);
}

}  // namespace clbench::referee
