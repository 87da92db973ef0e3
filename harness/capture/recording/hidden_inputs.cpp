#include "harness/capture/recording/hidden_inputs.hpp"

#include <algorithm>
#include <span>

#include "plans/build_options.hpp"
#include "plans/tokens.hpp"

namespace clbench::recording {
namespace {

using Tokens = std::span<const Token>;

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
std::size_t read_declaration(Tokens tokens, std::size_t at, HiddenInputs& found) {
  bool is_constant = false;
  bool is_function = false;
  bool is_type = false;
  bool in_initialiser = false;
  int words = 0;
  for (; at < tokens.size() && tokens[at].text != ";"; ++at) {
    const std::string_view text = tokens[at].text;
    if (text == "(" || text == "{" || text == "[") {
      const bool is_attribute = at > 0 && tokens[at - 1].text.starts_with("__attribute");
      is_function |= text == "(" && !is_attribute && !in_initialiser;
      at = closing_bracket(tokens, at);
      if (text == "{" && is_function) return at;
      if (text == "{" && !in_initialiser) words = 1;  // A struct's body stands for its type.
      continue;
    }
    in_initialiser |= text == "=";
    if (in_initialiser) continue;
    is_type |= text == "typedef";
    // What stands before a star describes what is pointed to, and not the variable.
    if (text == "*") is_constant = false;
    is_constant |= text == "const" || text == "sampler_t" || text.ends_with("constant") ||
                   text.find("CONSTANT") != std::string_view::npos;
    if (tokens[at].kind == Token::Kind::word && text != "struct" && text != "union" &&
        text != "enum" && !text.starts_with("__attribute"))
      ++words;
  }
  if (!is_function && !is_type && words >= 2)
    (is_constant ? found.has_constants : found.has_variables) = true;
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

void read_source(const Program& program, HiddenInputs& found) {
  std::vector<Token> tokens = tokens_of(program.source);
  std::erase_if(tokens, [](const Token& token) { return token.in_directive; });
  HiddenInputs declared;
  for (std::size_t at = 0; at < tokens.size(); ++at) at = read_declaration(tokens, at, declared);
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    const std::string_view text = tokens[at].text;
    if (text == "static") read_declaration(tokens, at, declared);
    declared.has_constants |= tokens[at].kind == Token::Kind::text || text.ends_with("constant");
    found.loads_pointers |= text == "*" && tokens[at + 1].text.ends_with("global");
    found.loads_pointers |= (text == "struct" || text == "union") && has_pointer_member(tokens, at);
  }
  // Before OpenCL C 2.0, whatever compiles at program scope is a constant.
  found.has_variables |= declared.has_variables && requested_c_version(program.options) >= 20;
  found.has_constants |= declared.has_constants;
}

}  // namespace

HiddenInputs hidden_inputs_of(const Program& program) {
  HiddenInputs found;
  if (!program.is_spirv) read_source(program, found);
  for (const Program& unit : program.units) {
    if (!unit.is_spirv) read_source(unit, found);
  }
  return found;
}

}  // namespace clbench::recording
