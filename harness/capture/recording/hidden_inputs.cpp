#include "harness/capture/recording/hidden_inputs.hpp"

#include <algorithm>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "plans/build_options.hpp"
#include "plans/tokens.hpp"

namespace clbench::recording {
namespace {

using Tokens = std::span<const Token>;

/// A function or a macro.
struct Definition {
  std::string_view name;
  Tokens body;
};

struct Declarations {
  std::set<std::string_view> variables;
  std::vector<Definition> definitions;
  bool has_constants = false;
};

/// Returns the index of the bracket that closes the one at `open`, or the last index.
std::size_t closing_bracket(Tokens tokens, std::size_t open) {
  int depth = 0;
  for (std::size_t at = open; at < tokens.size(); ++at) {
    const std::string_view text = tokens[at].text;
    if (text == "(" || text == "{" || text == "[") ++depth;
    if ((text == ")" || text == "}" || text == "]") && --depth == 0) return at;
  }
  return tokens.size() - 1;
}

/// Reads one declaration or function, and returns the index of its last token.
std::size_t read_declaration(Tokens tokens, std::size_t at, Declarations& found) {
  std::string_view function;
  std::vector<std::string_view> names;
  bool is_constant = false;
  bool is_type = false;
  bool in_initialiser = false;
  int words = 0;
  for (; at < tokens.size() && tokens[at].text != ";"; ++at) {
    const std::string_view text = tokens[at].text;
    if (text == "(" || text == "{" || text == "[") {
      const std::size_t open = std::exchange(at, closing_bracket(tokens, at));
      if (text == "(" && open > 0 && !tokens[open - 1].text.starts_with("__attribute") &&
          !in_initialiser)
        function = tokens[open - 1].text;
      if (text == "{" && !function.empty()) {
        found.definitions.push_back({function, tokens.subspan(open, at + 1 - open)});
        return at;
      }
      if (text == "{" && !in_initialiser) words = 1;  // A struct's body stands for its type.
      continue;
    }
    in_initialiser = text != "," && (in_initialiser || text == "=");
    if (in_initialiser) continue;
    is_type |= text == "typedef";
    // What stands before a star describes what is pointed to, and not the variable.
    if (text == "*") is_constant = false;
    is_constant |= text == "const" || text == "sampler_t" || text.ends_with("constant") ||
                   text.find("CONSTANT") != std::string_view::npos;
    if (text == "," || names.empty()) names.emplace_back();
    if (tokens[at].kind == Token::Kind::word && text != "struct" && text != "union" &&
        text != "enum" && !text.starts_with("__attribute")) {
      ++words;
      names.back() = text;
    }
  }
  if (!function.empty() || is_type || words < 2) return at;
  found.has_constants |= is_constant;
  if (!is_constant) found.variables.insert(names.begin(), names.end());
  return at;
}

bool has_pointer_member(Tokens tokens, std::size_t keyword) {
  std::size_t open = keyword + 1;
  if (open < tokens.size() && tokens[open].text.starts_with("__attribute"))
    open = closing_bracket(tokens, open + 1) + 1;
  if (open < tokens.size() && tokens[open].kind == Token::Kind::word) ++open;
  if (open >= tokens.size() || tokens[open].text != "{") return false;
  for (std::size_t at = open + 1, end = closing_bracket(tokens, open); at < end; ++at) {
    if (tokens[at].text == "[") at = closing_bracket(tokens, at);
    if (tokens[at].text == "*") return true;
  }
  return false;
}

void read_macros(Tokens directives, Declarations& found) {
  for (std::size_t start = 0, end = 0; start < directives.size(); start = end) {
    for (end = start + 1; end < directives.size() && !directives[end].starts_directive;) ++end;
    if (end - start > 3 && directives[start + 1].text == "define")
      found.definitions.push_back(
          {directives[start + 2].text, directives.subspan(start + 3, end - start - 3)});
  }
}

/// Whether the code uses any of the names, other than by a statement that only assigns to one. A
/// macro that pastes tokens could make any name.
bool reads_any(Tokens code, const std::set<std::string_view>& names) {
  for (std::size_t at = 0; at < code.size(); ++at) {
    const bool is_assigned = at > 0 && at + 1 < code.size() && code[at + 1].text == "=" &&
                             (code[at - 1].text == ";" || code[at - 1].text == "{");
    if (code[at].text == "##" || (names.contains(code[at].text) && !is_assigned)) return true;
  }
  return false;
}

std::set<std::string> independent_of_variables(const Declarations& declared) {
  std::set<std::string_view> dependent = declared.variables;
  for (std::size_t known = 0; std::exchange(known, dependent.size()) != dependent.size();) {
    for (const auto& [name, body] : declared.definitions) {
      if (!dependent.contains(name) && reads_any(body, dependent)) dependent.insert(name);
    }
  }
  std::set<std::string> independent;
  for (const Definition& definition : declared.definitions) {
    if (!dependent.contains(definition.name)) independent.emplace(definition.name);
  }
  return independent;
}

}  // namespace

HiddenInputs hidden_inputs_of(const Program& program) {
  std::vector<Token> code;
  std::vector<Token> directives;
  int version = 0;
  for (const Program& unit :
       program.units.empty() ? std::span(&program, 1) : std::span(program.units)) {
    version = std::max(version, requested_c_version(unit.options));
    for (const Token& token : tokens_of(unit.is_spirv ? std::string_view() : unit.source))
      (token.in_directive ? directives : code).push_back(token);
  }
  HiddenInputs found;
  Declarations declared;
  read_macros(directives, declared);
  for (std::size_t at = 0; at < code.size(); ++at) at = read_declaration(code, at, declared);
  for (std::size_t at = 0; at + 1 < code.size(); ++at) {
    const std::string_view text = code[at].text;
    if (text == "static") read_declaration(code, at, declared);
    declared.has_constants |= code[at].kind == Token::Kind::text || text.ends_with("constant");
    found.loads_pointers |= text == "*" && code[at + 1].text.ends_with("global");
    found.loads_pointers |= (text == "struct" || text == "union") && has_pointer_member(code, at);
  }
  found.has_constants = declared.has_constants;
  // Before OpenCL C 2.0, whatever compiles at program scope is a constant.
  found.has_variables = version >= 20 && !declared.variables.empty();
  if (found.has_variables) found.independent_functions = independent_of_variables(declared);
  return found;
}

}  // namespace clbench::recording
